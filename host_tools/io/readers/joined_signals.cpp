#include <algorithm>
#include <limits>

#include "host_tools/io/readers/signal_file.hpp"
#include "host_tools/support/error.hpp"

namespace qcortex::host {
namespace {

void check_alike(const SignalInfo& first, const SignalInfo& other) {
  if (other.columns != first.columns) {
    fail("{} has {} channels, but {} has {}", other.name, other.columns, first.name, first.columns);
  }
  if (other.column_names != first.column_names &&
      std::ranges::is_permutation(other.column_names, first.column_names)) {
    fail("{} and {} have their columns in different orders; name them with `columns`", first.name,
         other.name);
  }
}

void check_same_rate(const SignalInfo& first, const SignalInfo& other) {
  if (first.sample_rate && other.sample_rate && first.sample_rate != other.sample_rate) {
    fail("{} is sampled at {} Hz, but {} at {} Hz", other.name, *other.sample_rate, first.name,
         *first.sample_rate);
  }
}

class JoinedSignals final : public SignalSource {
 public:
  explicit JoinedSignals(std::vector<SignalFile> files)
      : files_(std::move(files)), info_(files_.front().info), reader_(files_.front().open()) {
    info_.rows = 0;
    for (const SignalFile& file : files_) {
      check_alike(info_, file.info);
      info_.rows = info_.rows && file.info.rows ? std::optional(*info_.rows + *file.info.rows)
                                                : std::nullopt;
    }
  }

  const SignalInfo& info() const override { return info_; }

  RowsView next(Eigen::Index most) override {
    singles_.clear();
    if (const std::optional<RowsView> rows = reader_->borrow(most)) {
      if (rows->rows() == most || index_ + 1 == files_.size()) return *rows;
      singles_.assign(rows->data(), rows->data() + rows->size());
    }
    constexpr double largest = std::numeric_limits<float>::max();
    while (rows_in(singles_) < most) {
      const MatrixView piece = next_exact(std::min(most - rows_in(singles_), piece_rows()));
      if (piece.rows() == 0) break;
      Eigen::Map<Rows>(extend(singles_, piece.rows()), piece.rows(), piece.cols()) =
          piece.cwiseMax(-largest).cwiseMin(largest).cast<float>();
    }
    return {singles_.data(), rows_in(singles_), info_.columns};
  }

  MatrixView next_exact(Eigen::Index most) override {
    Eigen::Index filled = 0;
    while (filled < most) {
      const Eigen::Index wanted = std::min(most - filled, piece_rows());
      if (rows_in(doubles_) < filled + wanted) doubles_.resize((filled + wanted) * info_.columns);
      const Eigen::Index got = reader_->read(&doubles_[filled * info_.columns], wanted);
      filled += got;
      if (got == wanted) continue;
      if (index_ + 1 == files_.size()) break;
      open(index_ + 1);
    }
    return {doubles_.data(), filled, info_.columns};
  }

  void seek(std::uint64_t row) override {
    for (std::size_t index = 0; index < files_.size(); ++index) {
      const std::optional<std::uint64_t> rows = files_[index].info.rows;
      if (rows && *rows <= row && index + 1 < files_.size()) {
        row -= *rows;
        continue;
      }
      open(index);
      row -= reader_->seek(row);
      if (row == 0) return;
    }
  }

 private:
  /// Buffers grow by pieces, so that asking for more rows than there are costs nothing.
  Eigen::Index piece_rows() const { return (Eigen::Index{1} << 17) / info_.columns + 1; }

  template <class Value>
  Eigen::Index rows_in(const std::vector<Value>& values) const {
    return std::ssize(values) / info_.columns;
  }

  float* extend(std::vector<float>& values, Eigen::Index rows) const {
    const std::size_t size = values.size();
    values.resize(size + rows * info_.columns);
    return &values[size];
  }

  void open(std::size_t index) {
    if (index != index_) reader_ = files_[index].open();
    index_ = index;
  }

  std::vector<SignalFile> files_;
  SignalInfo info_;
  std::size_t index_ = 0;
  std::unique_ptr<SignalReader> reader_;
  std::vector<float> singles_;
  std::vector<double> doubles_;
};

}  // namespace

std::unique_ptr<SignalSource> join_signals(std::vector<SignalFile> files) {
  for (const SignalFile& file : files) check_same_rate(files.front().info, file.info);
  const auto one_channel = [](const SignalFile& file) { return file.info.columns == 1; };
  if (files.size() > 1 && std::ranges::all_of(files, one_channel)) files = {side_by_side(files)};
  return std::make_unique<JoinedSignals>(std::move(files));
}

}  // namespace qcortex::host
