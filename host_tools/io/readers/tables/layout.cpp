#include "host_tools/io/readers/tables/layout.hpp"

#include <fmt/format.h>

#include <cmath>

#include "host_tools/io/readers/columns.hpp"
#include "host_tools/io/readers/input_file.hpp"
#include "host_tools/io/readers/tables/axis_column.hpp"
#include "host_tools/io/readers/tables/header.hpp"
#include "host_tools/io/readers/tables/number.hpp"
#include "host_tools/io/readers/text.hpp"

namespace qcortex::host::tables {
namespace {

/// Whether each pair of cells could be the two sides of a decimal comma.
bool could_be_split_numbers(const std::vector<Cells>& rows) {
  constexpr std::size_t enough_to_show_a_zero = 100;  // a tenth of all fractions start with one
  std::size_t long_fractions = 0;
  bool starts_with_zero = false;
  for (const Cells& row : rows) {
    for (std::size_t column = 0; column < row.size(); ++column) {
      const bool fraction = column % 2 == 1;
      if (row[column].find_first_not_of(fraction ? "0123456789" : "-0123456789") !=
          std::string_view::npos) {
        return false;
      }
      if (!fraction || row[column].size() < 2) continue;
      ++long_fractions;
      starts_with_zero |= row[column].front() == '0';
    }
  }
  return starts_with_zero || long_fractions < enough_to_show_a_zero;
}

class LayoutFinder {
 public:
  LayoutFinder(const std::string& path, const InputSettings& settings)
      : settings_(settings),
        sample_(take_sample(path, settings.skip_lines)),
        reading_(best_reading(sample_, settings.decimal)),
        layout_{Grid(reading_)},
        header_(find_header(sample_, reading_, layout_.grid)) {}

  TableLayout find() && {
    if (reading_.rows.empty() || header_.lines == sample_.head.size()) {
      throw NotData(
          sample_.path +
          " has no rows of numbers near its start; if a long text precedes them, add `skip_lines`");
    }
    if (settings_.transpose) {
      fail("`transpose` is for arrays; save the table {} with one sample per row", sample_.path);
    }
    check_commas_separate();
    layout_.start = sample_.head[header_.lines].position;
    layout_.width = std::max(reading_.extent, header_.names.size());
    for (std::size_t index = 0; index < header_.lines; ++index) {
      layout_.header_lines.insert(sample_.head[index].text);
    }

    if (settings_.columns.empty()) {
      choose_signals();
    } else {
      layout_.columns =
          choose_columns(settings_.columns, layout_.width, header_.names, sample_.path);
    }
    if (!header_.names.empty()) {
      for (const std::size_t column : layout_.columns) {
        layout_.names.push_back(header_.names[column]);
      }
    }
    return std::move(layout_);
  }

 private:
  /// Two names above 1,5,2,5 suggest decimal commas that were saved without quotes.
  void check_commas_separate() const {
    if (reading_.dialect.separator != ',' || settings_.decimal != 0 || header_.lines == 0) return;
    const std::string& line = sample_.head[header_.lines - 1].text;
    if (!could_be_split_numbers(reading_.rows)) return;
    const std::size_t names = std::ranges::count(line, ',') + 1;
    if (header_.names.empty() && !is_comment(line) && 2 * names == reading_.extent) {
      fail(
          "{} is ambiguous: its header has half as many cells as its rows, so the commas may be "
          "decimal marks; add `decimal` point or `decimal` comma",
          sample_.path);
    }
  }

  std::vector<Cells> data_rows(const std::vector<std::string_view>& lines) const {
    std::vector<Cells> rows;
    Cells cells;
    for (const std::string_view line : lines) {
      split_cells(line, reading_.dialect.separator, cells);
      if (!is_comment(line) && layout_.grid.is_data(cells)) rows.push_back(cells);
    }
    return rows;
  }

  std::vector<double> values_in(const std::vector<Cells>& rows, std::size_t column) const {
    std::vector<double> values;
    for (const Cells& row : rows) {
      const std::optional<double> value = parse_number(cell_at(row, column), reading_.dialect);
      if (value && std::isfinite(*value)) values.push_back(*value);
    }
    return values;
  }

  std::optional<std::string_view> name_of(std::size_t column) const {
    if (header_.names.empty()) return {};
    return header_.names[column];
  }

  std::string describe(std::size_t column, std::string_view what) const {
    const std::string_view name = name_of(column).value_or("");
    return name.empty() ? fmt::format("column {} ({})", column + 1, what)
                        : fmt::format("column {} '{}' ({})", column + 1, name, what);
  }

  /// Every column of numbers, less times and indices unless there is nothing else.
  void choose_signals() {
    checked_channels(reading_.extent, sample_.path);
    std::vector<std::string_view> lines;
    for (std::size_t index = header_.lines; index < sample_.head.size(); ++index) {
      lines.push_back(sample_.head[index].text);
    }
    const std::vector<Cells> head = data_rows(lines);
    const std::vector<Cells> probes = data_rows({sample_.probes.begin(), sample_.probes.end()});

    std::vector<std::size_t> axes;
    std::vector<std::string> left_out;
    for (std::size_t column = 0; column < layout_.width; ++column) {
      if (column < reading_.extent && layout_.grid.kinds[column] == CellKind::decorated) {
        fail(
            "column {} of {} has numbers with text attached, such as '{:.40}'; remove the text, or "
            "leave the column out with `columns`",
            column + 1, sample_.path, reading_.rows.back()[column]);
      }
      if (!layout_.grid.is_numeric(column)) {
        left_out.push_back(describe(column, "text or mostly empty"));
        continue;
      }
      const IsAxis verdict =
          judge_axis(values_in(head, column), values_in(probes, column), name_of(column));
      if (verdict == IsAxis::unclear) {
        fail(
            "{} is ambiguous: column {} only rises, but unevenly, so it may be a time or a signal; "
            "choose the signals with `columns`",
            sample_.path, column + 1);
      }
      (verdict == IsAxis::yes ? axes : layout_.columns).push_back(column);
    }
    if (layout_.columns.empty()) layout_.columns.swap(axes);
    if (layout_.columns.empty()) throw NotData(sample_.path + " has no column of numbers");
    for (const std::size_t column : axes) {
      left_out.push_back(describe(column, "a time or an index"));
    }
    if (!left_out.empty()) {
      layout_.remark =
          fmt::format("left out {}; `columns` chooses otherwise", fmt::join(left_out, ", "));
    }
  }

  const InputSettings& settings_;
  Sample sample_;
  Reading reading_;
  TableLayout layout_;
  Header header_;
};

}  // namespace

TableLayout find_layout(const std::string& path, const InputSettings& settings) {
  return LayoutFinder(path, settings).find();
}

}  // namespace qcortex::host::tables
