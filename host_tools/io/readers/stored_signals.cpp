#include "host_tools/io/readers/stored_signals.hpp"

#include <algorithm>
#include <limits>
#include <utility>
#include <vector>

#include "host_tools/io/readers/arrays/spool.hpp"
#include "host_tools/support/feedback.hpp"

namespace qcortex::host {
namespace {

using Eigen::Index;

class StoredSignals final : public SignalSource {
 public:
  explicit StoredSignals(SignalSource& source) {
    constexpr Index block_values = 1 << 17;
    constexpr Index most_in_memory = 1 << 22;
    std::optional<Spool> spool;
    const auto spill = [&] {
      if (!spool) spool.emplace(source.info().name, 0);
      spool->write(bytes_of(std::span(values_)));
      values_.clear();
    };
    values_.reserve(most_in_memory);  // pages that stay unused cost nothing
    Progress progress("reading", 0);
    for (;;) {
      const MatrixView rows = source.next_exact(block_values / source.info().columns + 1);
      if (rows.rows() == 0) break;
      if (std::ssize(values_) + rows.size() > most_in_memory) spill();
      values_.insert(values_.end(), rows.data(), rows.data() + rows.size());
      progress.show(length_ += rows.rows());
    }
    if (spool) {
      spill();
      values_.shrink_to_fit();
      file_ = spool->map().file;
    }
    info_ = source.info();
    info_.rows = length_;
  }

  const SignalInfo& info() const override { return info_; }

  RowsView next(Index most) override {
    constexpr double largest = std::numeric_limits<float>::max();
    singles_ = next_exact(most)
                   .unaryExpr([=](double v) { return std::clamp(v, -largest, largest); })
                   .cast<float>();
    return view(singles_);
  }

  MatrixView next_exact(Index most) override {
    const double* values =
        file_ ? reinterpret_cast<const double*>(file_->bytes().data()) : values_.data();
    const MatrixView rows(values + row_ * info_.columns, std::min(most, length_ - row_),
                          info_.columns);
    if (file_) file_->will_read(rows.size() * sizeof(double));
    row_ += rows.rows();
    return rows;
  }

  void seek(std::uint64_t row) override {
    const Index before = std::exchange(row_, std::min(static_cast<Index>(row), length_));
    if (file_) file_->will_jump(std::abs(row_ - before) * info_.columns * sizeof(double));
  }

 private:
  SignalInfo info_;
  std::vector<double> values_;
  std::shared_ptr<const MappedFile> file_;
  Index length_ = 0;
  Index row_ = 0;
  Rows singles_;
};

}  // namespace

std::unique_ptr<SignalSource> store_signals(SignalSource& source) {
  return std::make_unique<StoredSignals>(source);
}

}  // namespace qcortex::host
