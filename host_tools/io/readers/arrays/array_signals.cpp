#include <algorithm>

#include "host_tools/io/readers/arrays/stored_array.hpp"
#include "host_tools/io/readers/columns.hpp"
#include "host_tools/io/readers/finite.hpp"

namespace qcortex::host {
namespace {

class ArrayReader final : public SignalReader {
 public:
  ArrayReader(const StoredArray& array, std::vector<std::size_t> columns, bool gaps)
      : array_(array),
        bytes_(array.load()),
        columns_(std::move(columns)),
        gaps_(gaps),
        packed_(width() == array.shape[1] &&
                std::ranges::adjacent_find(columns_, std::greater_equal{}) == columns_.end() &&
                array.strides[0] == width() && (array.strides[1] == 1 || width() == 1)) {}
  ArrayReader(const ArrayReader&) = delete;
  ArrayReader& operator=(const ArrayReader&) = delete;
  ~ArrayReader() override { bytes_.file->release(); }

  Eigen::Index read(double* into, Eigen::Index most) override {
    Eigen::Map<Matrix> rows(into, available(most), std::ssize(columns_));
    if (packed_) {
      copy_run(0, 1, std::span(into, rows.size()));
    } else {
      constexpr Eigen::Index in_cache_line = 8;  // so that each line of `rows` is visited once
      Eigen::MatrixXd channels(rows.rows(), in_cache_line);
      for (Eigen::Index first = 0; first < rows.cols(); first += in_cache_line) {
        const Eigen::Index count = std::min(in_cache_line, rows.cols() - first);
        for (Eigen::Index k = 0; k < count; ++k) {
          copy_run(columns_[first + k], array_.strides[0],
                   std::span(channels.col(k).data(), rows.rows()));
        }
        rows.middleCols(first, count) = channels.leftCols(count);
      }
    }
    advance(MatrixView(into, rows.rows(), rows.cols()));
    return rows.rows();
  }

  std::optional<RowsView> borrow(Eigen::Index most) override { return lend<Rows>(most); }
  std::optional<MatrixView> borrow_exact(Eigen::Index most) override { return lend<Matrix>(most); }

  std::uint64_t seek(std::uint64_t row) override {
    const std::uint64_t rows = std::max(row, row_) - std::min(row, row_);
    bytes_.file->will_jump(rows * array_.shape[1] * array_.element.size);
    return row_ = std::min(row, array_.shape[0]);
  }

 private:
  std::size_t width() const { return columns_.size(); }

  Eigen::Index available(Eigen::Index most) const {
    return std::min(most, static_cast<Eigen::Index>(array_.shape[0] - row_));
  }

  const char* at(std::size_t column) const {
    return bytes_.data +
           (row_ * array_.strides[0] + column * array_.strides[1]) * array_.element.size;
  }

  void copy_run(std::size_t column, std::size_t stride, std::span<double> values) const {
    if (values.empty()) return;
    const bool same_pages = stride > 1 && column != columns_.front();
    if (!same_pages)
      bytes_.file->will_read(values.size() * stride * array_.element.size + bytes_per_fault);
    convert(array_.element, at(column), stride, values);
  }

  template <class Dense>
  std::optional<Eigen::Map<const Dense>> lend(Eigen::Index most) {
    using Scalar = typename Dense::Scalar;
    const bool aligned = reinterpret_cast<std::uintptr_t>(bytes_.data) % alignof(Scalar) == 0;
    if (!packed_ || array_.element != Element{'f', sizeof(Scalar)} || !aligned) return {};
    const Eigen::Map<const Dense> rows(reinterpret_cast<const Scalar*>(at(0)), available(most),
                                       std::ssize(columns_));
    bytes_.file->will_read(rows.size() * sizeof(Scalar));
    advance(rows);
    return rows;
  }

  template <class View>
  void advance(const View& rows) {
    check_finite_(rows, array_.name, row_, gaps_);
    row_ += rows.rows();
  }

  StoredArray array_;
  ArrayBytes bytes_;
  std::vector<std::size_t> columns_;
  bool gaps_;
  bool packed_;  ///< the wanted values follow each other in the file
  std::uint64_t row_ = 0;
  FiniteCheck check_finite_;
};

}  // namespace

SignalFile array_signals(StoredArray array, const InputSettings& settings) {
  if (array.shape.size() == 1) {
    array.shape.push_back(1);
    array.strides.push_back(1);
  } else if (settings.transpose) {
    std::ranges::reverse(array.shape);
    std::ranges::reverse(array.strides);
  }
  return array_columns(array, choose_columns(settings.columns, array.shape[1], {}, array.name),
                       settings.gaps);
}

SignalFile array_columns(const StoredArray& array, const std::vector<std::size_t>& columns,
                         bool gaps) {
  return {{.name = array.name,
           .columns = static_cast<int>(columns.size()),
           .rows = array.shape[0],
           .by_channel = array.strides[1] > array.strides[0]},
          [=] { return std::make_unique<ArrayReader>(array, columns, gaps); }};
}

}  // namespace qcortex::host
