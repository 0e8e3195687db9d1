#include "host_tools/io/feeds/channel_order.hpp"

#include <algorithm>

#include "host_tools/io/readers/columns.hpp"
#include "host_tools/io/readers/text.hpp"
#include "host_tools/support/error.hpp"
#include "host_tools/support/feedback.hpp"

namespace qcortex::host {
namespace {

class Reordered final : public SignalSource {
 public:
  Reordered(std::unique_ptr<SignalSource> source, std::vector<std::size_t> order)
      : source_(std::move(source)), info_(source_->info()), order_(std::move(order)) {
    pick_columns(info_, order_);
  }

  const SignalInfo& info() const override { return info_; }
  RowsView next(Eigen::Index most) override { return reorder(source_->next(most), singles_); }
  MatrixView next_exact(Eigen::Index most) override {
    return reorder(source_->next_exact(most), doubles_);
  }
  void seek(std::uint64_t row) override { source_->seek(row); }

 private:
  template <class View, class Buffer>
  View reorder(const View& rows, Buffer& buffer) const {
    buffer = rows(Eigen::all, order_);
    return {buffer.data(), buffer.rows(), buffer.cols()};
  }

  std::unique_ptr<SignalSource> source_;
  SignalInfo info_;
  std::vector<std::size_t> order_;
  Rows singles_;
  Matrix doubles_;
};

}  // namespace

std::unique_ptr<SignalSource> in_order_of(const std::vector<std::string>& names,
                                          std::unique_ptr<SignalSource> source, bool chosen) {
  const SignalInfo& info = source->info();
  const std::vector<std::string>& own = info.column_names;
  if (own.size() != names.size() || own == names) return source;
  if (const auto order = match_channels(names, own)) {
    if (std::ranges::is_sorted(*order)) return source;
    note(fmt::format("{}: its columns are put in the whitening's order, by name", info.name));
    return std::make_unique<Reordered>(std::move(source), *order);
  }
  for (std::size_t i = 0; i < own.size() && !chosen; ++i) {
    const std::string name = lower_case(own[i]);
    if (name != lower_case(names[i]) && std::ranges::count(names, name, lower_case) > 0) {
      fail("{} has '{}' where the whitening has '{}'; list the matching columns with `columns`",
           info.name, own[i], names[i]);
    }
  }
  const auto [found, expected] = std::ranges::mismatch(own, names);
  note(fmt::format("{}: its columns are taken by position, so '{}' stands for the whitening's '{}'",
                   info.name, *found, *expected));
  return source;
}

}  // namespace qcortex::host
