#include "host_tools/model/run/batch_feed.hpp"

#include <algorithm>
#include <utility>

#include "host_tools/io/feeds/drain.hpp"
#include "host_tools/support/error.hpp"

namespace qcortex::host {
namespace {

constexpr const char* prefix = "batch ";

Rows first_rows(Feed& source, std::uint32_t patches) {
  Rows rows = gather(source, std::min<std::uint64_t>(patches, source.length().value_or(patches)));
  if (rows.rows() == 0) fail("no patch arrived, so nothing was learned or saved");
  return rows;
}

class BatchFeed final : public Feed {
 public:
  BatchFeed(const Feed& source, Rows rows)
      : Feed({source.inputs(), source.whitening(), source.files(), prefix + source.identity(),
              rows.rows()}),
        rows_(std::move(rows)),
        passes_(feed_from_rows(view(rows_), 0, true)) {}

  void skip(std::uint64_t patches) override { passes_->skip(patches); }
  Pass next() override { return passes_->next(); }

 private:
  Rows rows_;
  std::unique_ptr<Feed> passes_;
};

}  // namespace

std::unique_ptr<Feed> batch_feed(Feed& source, std::uint32_t patches) {
  source.ask_for_distinct(patches);
  return std::make_unique<BatchFeed>(source, first_rows(source, patches));
}

bool is_batch(const std::string& identity) { return identity.starts_with(prefix); }

}  // namespace qcortex::host
