#include <numeric>

#include "host_tools/io/checks/whiteness_watch.hpp"
#include "host_tools/io/feeds/feeds.hpp"
#include "host_tools/io/whitening/float_whitener.hpp"
#include "host_tools/support/error.hpp"
#include "host_tools/support/feedback.hpp"

namespace qcortex::host {
namespace {

class PipeFeed final : public Feed {
 public:
  PipeFeed(FeedFacts facts, Source source, const FeedSettings& settings)
      : Feed(std::move(facts)),
        source_(std::move(source)),
        settings_(settings),
        watch_(source_.pipe->info().name, inputs()),
        order_(lap_values / source_.pipe->info().columns) {
    if (!settings.whitening.empty()) whitener_.emplace(*whitening(), settings.threads);
    std::iota(order_.begin(), order_.end(), 0);
  }

  void skip(std::uint64_t patches) override {
    while (patches > 0) {
      const auto rows =
          source_.pipe->arrived(std::min<std::uint64_t>(patches, order_.size())).rows();
      if (rows == 0) return;
      patches -= rows;
    }
  }

  Pass next() override {
    const RowsView rows = whitened(source_.pipe->arrived(std::ssize(order_)));
    watch_.add(rows);
    if (rows.rows() == 0 && !interrupted()) finish();
    return {rows, std::span(order_).first(rows.rows()), true};
  }

  bool broke_off() const override { return source_.pipe->broke_off(); }

 private:
  static constexpr int lap_values = 1 << 17;

  RowsView whitened(const RowsView& rows) {
    if (!whitener_) return rows;
    white_.resize(rows.rows(), inputs());
    whitener_->apply(rows, white_);
    return view(white_);
  }

  // Only the end can tell raw data from a recording that starts quietly.
  void finish() {
    const auto fault = watch_.finish();
    if (fault && !source_.pipe->has_header() && (settings_.must_be_white || !whitener_)) {
      throw Error(not_white_message(source_.pipe->info().name, *fault, settings_));
    }
  }

  Source source_;
  FeedSettings settings_;
  WhitenessWatch watch_;
  std::vector<std::uint32_t> order_;
  std::optional<FloatWhitener> whitener_;
  Rows white_;
};

}  // namespace

std::unique_ptr<Feed> pipe_feed(Source source, FeedFacts facts, const FeedSettings& settings) {
  facts.is_pipe = true;
  if (facts.is_raw && facts.whitening->highpass != 0) {
    note(fmt::format("the highpass of {} needs a file, and is not applied to a pipe",
                     settings.whitening));
  }
  if (!facts.whitening) facts.whitening = source.pipe->whitening();
  return std::make_unique<PipeFeed>(std::move(facts), std::move(source), settings);
}

}  // namespace qcortex::host
