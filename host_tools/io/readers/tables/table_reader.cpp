#include <cmath>
#include <utility>

#include "host_tools/io/readers/input_file.hpp"
#include "host_tools/io/readers/tables/layout.hpp"
#include "host_tools/io/readers/tables/number.hpp"
#include "host_tools/support/feedback.hpp"

namespace qcortex::host {
namespace {

using namespace tables;

constexpr std::uint64_t rows_per_mark = 256;

class TableReader final : public SignalReader {
 public:
  TableReader(const std::string& path, std::shared_ptr<const TableLayout> layout)
      : lines_(path), layout_(std::move(layout)), dialect_(layout_->grid.dialect) {
    lines_.go_to(layout_->start);
  }

  Eigen::Index read(double* into, Eigen::Index most) override {
    Eigen::Index count = 0;
    while (count < most && read_row(into + count * layout_->columns.size())) ++count;
    return count;
  }

  std::uint64_t seek(std::uint64_t row) override {
    const std::uint64_t mark = std::min<std::uint64_t>(row / rows_per_mark, marks_.size() - 1);
    if (row < row_ || mark * rows_per_mark > row_) {
      lines_.go_to(marks_[mark]);
      row_ = mark * rows_per_mark;
    }
    std::vector<double> passed(layout_->columns.size());
    while (row_ < row && read_row(passed.data())) {
    }
    return row_;
  }

 private:
  /// Text may follow the data, but not interrupt it.
  bool read_row(double* into) {
    std::uint64_t text_line = 0;
    while (const std::optional<std::string_view> line = lines_.next()) {
      if (is_comment(*line)) continue;
      split_cells(*line, dialect_.separator, cells_);
      if (cells_.empty()) continue;
      const std::optional<std::size_t> faulty = parse_cells(into);
      const bool plainly_data = !faulty && starts_with_digits(cells_.front());
      if (!plainly_data && layout_->header_lines.contains(*line)) continue;
      if (!plainly_data && !layout_->grid.is_data(cells_)) {
        if (text_line == 0) text_line = lines_.number();
        continue;
      }
      if (text_line != 0) {
        fail(
            "{} has text among its numbers, on line {}; if the data start below it, add "
            "`skip_lines` {}",
            lines_.path(), text_line, text_line);
      }
      check_cell_count();
      if (faulty) refuse_cell(*faulty);
      if (++row_ == marks_.size() * rows_per_mark) marks_.push_back(lines_.position());
      return true;
    }
    if (text_line != 0 && !std::exchange(footer_noted_, true)) {
      note(fmt::format("{}: left out the text below the data, from line {}", lines_.path(),
                       text_line));
    }
    return false;
  }

  /// The first column that holds no finite number, if any.
  std::optional<std::size_t> parse_cells(double* into) const {
    for (const std::size_t column : layout_->columns) {
      const std::optional<double> value = parse_number(cell_at(cells_, column), dialect_);
      if (!value || !std::isfinite(*value)) return column;
      *into++ = *value;
    }
    return {};
  }

  /// A cell too many or, between spaces, too few would shift the others.
  void check_cell_count() const {
    const std::size_t expected = layout_->grid.kinds.size();
    const bool too_few = dialect_.separator == ' ' && cells_.size() < expected;
    if (too_few ||
        (cells_.size() > layout_->width && parse_number(cells_[layout_->width], dialect_))) {
      fail("{} has {} cells in {}, where other rows have {}{}", lines_.path(), cells_.size(),
           place(), expected, first_row_hint());
    }
  }

  [[noreturn]] void refuse_cell(std::size_t column) const {
    const std::string_view cell = cell_at(cells_, column);
    const CellKind kind = kind_of(cell, dialect_);
    const std::string where = fmt::format("{}, column {}", place(), column + 1);
    if (kind == CellKind::empty) {
      fail("{} has no value in {}{}", lines_.path(), where, first_row_hint());
    }
    if (kind == CellKind::number) {
      fail("{} has {} in {}", lines_.path(),
           std::isnan(parse_number(cell, dialect_).value_or(0)) ? "NaN" : "infinity", where);
    }
    fail("{} has '{:.40}' in {}, which is not a number{}", lines_.path(), cell, where,
         kind == CellKind::misspelt ? " as this table writes them; see `decimal` and `columns`"
                                    : first_row_hint());
  }

  std::string place() const { return fmt::format("row {} (line {})", row_ + 1, lines_.number()); }

  std::string first_row_hint() const {
    return row_ == 0
               ? fmt::format("; if the data start below it, add `skip_lines` {}", lines_.number())
               : "";
  }

  Lines lines_;
  std::shared_ptr<const TableLayout> layout_;
  Dialect dialect_;
  Cells cells_;
  std::vector<Lines::Position> marks_{layout_->start};  ///< so that going back is cheap
  std::uint64_t row_ = 0;
  bool footer_noted_ = false;
};

}  // namespace

SignalFile open_table(const std::string& path, const InputSettings& settings) {
  const auto layout = std::make_shared<const TableLayout>(find_layout(path, settings));
  return {{.name = path,
           .columns = static_cast<int>(layout->columns.size()),
           .column_names = layout->names},
          [=] { return std::make_unique<TableReader>(path, layout); },
          layout->remark};
}

}  // namespace qcortex::host
