#include <fmt/format.h>

#include <algorithm>
#include <limits>

#include "host_tools/io/readers/columns.hpp"
#include "host_tools/io/readers/signal_file.hpp"
#include "host_tools/io/readers/text.hpp"
#include "host_tools/support/error.hpp"

namespace qcortex::host {
namespace {

/// Where each channel of `first` is in `other`; empty if in the same place.
std::vector<std::size_t> order_of(const SignalInfo& first, const SignalInfo& other) {
  if (other.columns != first.columns) {
    fail("{} has {} channels, but {} has {}", other.name, other.columns, first.name, first.columns);
  }
  if (other.column_names.empty()) return {};
  const auto order = match_channels(first.column_names, other.column_names);
  if (!order) {
    const auto list = [](const SignalInfo& info) {
      return fmt::to_string(fmt::join(info.column_names, ", "));
    };
    fail(
        "{} has the channels {:.100}, but {} has {:.100}; files are joined by the names of their "
        "channels",
        other.name, list(other), first.name, list(first));
  }
  const auto in_ascii = [](const std::string& unit) {
    return is_one_of(unit, {"\u00B5V", "\u03BCV"}) ? "uv" : lower_case(unit);
  };
  for (std::size_t i = 0; i < std::min(first.units.size(), other.units.size()); ++i) {
    const std::string& unit = other.units[(*order)[i]];
    if (in_ascii(unit) == in_ascii(first.units[i])) continue;
    fail("{} has {} in '{}', but {} has it in '{}'", other.name, first.column_names[i], unit,
         first.name, first.units[i]);
  }
  return std::ranges::is_sorted(*order) ? std::vector<std::size_t>{} : *order;
}

/// Names come from the first file that has them.
SignalInfo joined_info(const std::vector<SignalFile>& files) {
  const auto named =
      std::ranges::find_if(files, [](auto& file) { return !file.info.column_names.empty(); });
  SignalInfo info = (named == files.end() ? files.front() : *named).info;
  if (files.size() == 1) return info;
  info.name = files.front().info.name;
  info.origin = {};
  info.bad.clear();
  info.breaks.clear();
  info.rows = 0;
  const bool has_marks = std::ranges::any_of(files, [](auto& file) { return file.info.eeg; });
  for (const SignalFile& file : files) {
    const std::uint64_t start = *info.rows;
    if (start > 0) info.breaks.push_back(start);
    for (const std::uint64_t row : file.info.breaks) info.breaks.push_back(start + row);
    for (const auto [first, count] : file.info.bad) info.bad.push_back({start + first, count});
    if (!file.info.rows && !has_marks) {  // not worth reading a table through
      info.rows.reset();
      break;
    }
    info.rows = start + (file.info.rows ? *file.info.rows : file.open()->seek(UINT64_MAX));
  }
  return info;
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
      : files_(std::move(files)), info_(joined_info(files_)), reader_(files_.front().open()) {
    for (const SignalFile& file : files_) orders_.push_back(order_of(info_, file.info));
  }

  const SignalInfo& info() const override { return info_; }

  RowsView next(Eigen::Index most) override {
    singles_.clear();
    if (const auto rows = orders_[index_].empty() ? reader_->borrow(most) : std::nullopt) {
      if (rows->rows() == most || index_ + 1 == files_.size()) return *rows;
      singles_.assign(rows->data(), rows->data() + rows->size());
    }
    constexpr double largest = std::numeric_limits<float>::max();
    while (rows_in(singles_) < most) {
      const MatrixView piece = next_exact(std::min(most - rows_in(singles_), piece_rows()));
      if (piece.rows() == 0) break;
      Eigen::Map<Rows>(extend(singles_, piece.rows()), piece.rows(),
                       piece.cols()) = piece.unaryExpr([=](double value) {
        return static_cast<float>(value > largest ? largest : value < -largest ? -largest : value);
      });
    }
    return {singles_.data(), rows_in(singles_), info_.columns};
  }

  MatrixView next_exact(Eigen::Index most) override {
    if (const auto rows = files_.size() == 1 ? reader_->borrow_exact(most) : std::nullopt) {
      return *rows;
    }
    Eigen::Index filled = 0;
    while (filled < most) {
      const Eigen::Index wanted = std::min(most - filled, piece_rows());
      if (rows_in(doubles_) < filled + wanted) doubles_.resize((filled + wanted) * info_.columns);
      const Eigen::Index got = reader_->read(&doubles_[filled * info_.columns], wanted);
      if (!orders_[index_].empty()) {
        Eigen::Map<Matrix> rows(&doubles_[filled * info_.columns], got, info_.columns);
        rows = Matrix(rows(Eigen::all, orders_[index_]));
      }
      filled += got;
      if (got == wanted) continue;
      if (index_ + 1 == files_.size()) break;
      open(index_ + 1);
    }
    return {doubles_.data(), filled, info_.columns};
  }

  bool holds_floats() const override { return files_.size() == 1 && reader_->borrow(0); }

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
  std::vector<std::vector<std::size_t>> orders_;  ///< one for each file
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
