#include "host_tools/io/feeds/channel_order.hpp"

#include <algorithm>

#include "host_tools/support/error.hpp"
#include "host_tools/support/feedback.hpp"

namespace qcortex::host {
namespace {

class Reordered final : public SignalSource {
 public:
  Reordered(std::unique_ptr<SignalSource> source, const std::vector<std::string>& names)
      : source_(std::move(source)), info_(source_->info()) {
    std::vector<std::string>& unused = info_.column_names;
    for (const std::string& name : names) {
      const auto found = std::ranges::find(unused, name);
      order_.push_back(found - unused.begin());
      found->push_back('\n');  // no name, so that a repeated one finds its next column
    }
    info_.column_names = names;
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
  std::vector<Eigen::Index> order_;
  Rows singles_;
  Matrix doubles_;
};

}  // namespace

std::unique_ptr<SignalSource> in_order_of(const std::vector<std::string>& names,
                                          std::unique_ptr<SignalSource> source, bool chosen) {
  const SignalInfo& info = source->info();
  const std::vector<std::string>& own = info.column_names;
  if (own.size() != names.size() || own == names) return source;
  if (std::ranges::is_permutation(own, names)) {
    note(fmt::format("{}: its columns are put in the whitening's order, by name", info.name));
    return std::make_unique<Reordered>(std::move(source), names);
  }
  for (std::size_t i = 0; i < own.size() && !chosen; ++i) {
    if (own[i] != names[i] && std::ranges::find(names, own[i]) != names.end()) {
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
