#include <cmath>
#include <utility>

#include "host_tools/io/readers/input_file.hpp"
#include "host_tools/io/readers/tables/layout.hpp"
#include "host_tools/support/feedback.hpp"

namespace qcortex::host {
namespace {

using namespace tables;

constexpr std::uint64_t rows_per_mark = 256;

class TableReader final : public SignalReader {
 public:
  TableReader(std::shared_ptr<const TableLayout> layout, bool gaps)
      : layout_(std::move(layout)), gaps_(gaps) {
    lines_.go_to(layout_->start);
  }
  ~TableReader() override { layout_->text->release(); }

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
  bool read_row(double* into) {
    while (lines_.position().offset < layout_->end) {
      const std::string_view line = lines_.next().value_or("");
      if (!grid_.split(line, cells_)) {
        if (cells_.size() >= grid_.kinds.size() && grid_.is_row(cells_)) note_disabled_row();
        continue;
      }
      // A row of data may equal a header that numbers the columns, or one of bare separators.
      if (layout_->header_lines.contains(line) && !parse_number(cells_[0], grid_.dialect) &&
          !std::ranges::all_of(cells_, &std::string_view::empty)) {
        continue;
      }
      check_cell_count();
      for (const std::size_t column : layout_->columns) {
        const std::optional<double> value = parse_number(cell_at(cells_, column), grid_.dialect);
        *into++ = value && std::isfinite(*value) ? *value : gap(column, value);
      }
      if (++row_ == marks_.size() * rows_per_mark) marks_.push_back(lines_.position());
      return true;
    }
    return false;
  }

  void note_disabled_row() {
    if (std::exchange(disabled_row_noted_, true)) return;
    note(fmt::format("{}: left out the rows that are commented out, from line {}",
                     layout_->info.name, lines_.position().lines_before));
  }

  /// A cell too many or too few would shift the others.
  void check_cell_count() const {
    if (cells_.size() < grid_.kinds.size() ||
        (cells_.size() > layout_->width && parse_number(cells_[layout_->width], grid_.dialect))) {
      refuse(fmt::format("{} cells, where other rows have {},", cells_.size(), grid_.kinds.size()));
    }
  }

  /// What stands for a cell without a finite number.
  double gap(std::size_t column, std::optional<double> value) const {
    const std::string_view cell = cell_at(cells_, column);
    const CellKind kind = kind_of(cell, grid_.dialect);
    const std::string where = fmt::format(", column {}", column + 1);
    if (value && std::isinf(*value)) refuse("infinity", where);
    if (value || kind == CellKind::empty || kind == CellKind::missing) {
      if (gaps_) return NAN;
      refuse(value ? "NaN" : "no value", where);
    }
    const bool misspelt = kind == CellKind::garbled && cell[0] != '#';
    refuse(fmt::format("'{:.40}'", cell),
           where + ", which is not a number" +
               (misspelt ? " as this table writes them; see `decimal` and `columns`" : ""));
  }

  [[noreturn]] void refuse(std::string_view what, std::string_view more = {}) const {
    const std::uint64_t line = lines_.position().lines_before;
    const bool may_be_header = row_ == 0 || !grid_.is_row(cells_);
    fail("{} has {} in row {} (line {}){}{}", layout_->info.name, what, row_ + 1, line, more,
         may_be_header ? fmt::format("; if the data start below it, add `skip_lines` {}", line)
                       : "");
  }

  std::shared_ptr<const TableLayout> layout_;
  bool gaps_;
  const Grid& grid_ = layout_->grid;
  Lines lines_{layout_->text, layout_->info.name};
  Cells cells_;
  std::vector<Lines::Position> marks_{layout_->start};  ///< so that going back is cheap
  std::uint64_t row_ = 0;
  bool disabled_row_noted_ = false;
};

}  // namespace

SignalFile open_table(const std::string& path, const InputSettings& settings) {
  const auto layout = std::make_shared<const TableLayout>(find_layout(path, settings));
  layout->text->release();
  return {layout->info,
          [layout, gaps = settings.gaps] { return std::make_unique<TableReader>(layout, gaps); },
          layout->left_out};
}

}  // namespace qcortex::host
