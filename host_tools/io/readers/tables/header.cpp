#include "host_tools/io/readers/tables/header.hpp"

#include <boost/algorithm/string/replace.hpp>
#include <cmath>
#include <set>

#include "host_tools/io/readers/tables/number.hpp"
#include "host_tools/io/readers/text.hpp"

namespace qcortex::host::tables {
namespace {

Cells cells_of(std::string_view line, char separator) {
  if (is_comment(line)) {
    line = trimmed(line.substr(std::min(line.find_first_not_of("#%/ "), line.size())));
  }
  Cells cells;
  split_cells(line, separator, cells);
  return cells;
}

/// Whether the cells from `first` on are 0, 1, 2... or 1, 2, 3...
bool counts_up(const Cells& cells, std::size_t first) {
  const std::size_t start = cell_at(cells, first) == "1" ? 1 : 0;
  for (std::size_t column = first; column < cells.size(); ++column) {
    if (cells[column] != std::to_string(start + column - first)) return false;
  }
  return cells.size() >= first + 2;
}

/// pandas and people number the columns. Such a line must be unlike the rows below it.
bool numbers_the_columns(const Cells& cells, const Reading& reading, const Grid& grid) {
  constexpr std::size_t least_rows = 8;
  constexpr std::size_t least_integer_columns = 4;
  if (kind_of(cell_at(cells, 0), grid.dialect) != CellKind::number) {
    if (!counts_up(cells, 1)) return false;
    if (cells[0].empty()) return true;
  } else if (!counts_up(cells, 0)) {
    return false;
  }
  if (reading.rows.size() < least_rows) return false;
  const auto fractions = std::ranges::count_if(reading.rows, [&](const Cells& row) {
    const double last = parse_number(row[reading.extent - 1], grid.dialect).value_or(0);
    return last != std::trunc(last);
  });
  if (2 * fractions > std::ssize(reading.rows)) return true;
  const auto rises = [&](const Cells& row) {
    const auto value = [&](std::size_t column) {
      return parse_number(cell_at(row, column), grid.dialect).value_or(0);
    };
    return value(2) == value(1) + 1 && value(3) == value(2) + 1;
  };
  return cells.size() >= least_integer_columns && !rises(reading.rows[1]);
}

/// Data start after the last line of text that precedes the first complete row. Faulty rows in
/// between are data, to be refused and not passed over.
std::size_t count_header_lines(const Sample& sample, const Reading& reading, const Grid& grid) {
  std::size_t count = 0;
  std::size_t before_first_row = sample.head.size();
  bool named = false;
  for (std::size_t index = 0; index < sample.head.size(); ++index) {
    const std::string& line = sample.head[index].text;
    const Cells cells = cells_of(line, grid.dialect.separator);
    if (is_comment(line) || cells.empty()) {
      if (count == index) ++count;
    } else if (!grid.is_data(cells) ||
               (!named && count == index && numbers_the_columns(cells, reading, grid))) {
      count = index + 1;
      named = cells.size() >= grid.kinds.size();
    } else if (grid.is_complete(cells)) {
      return count;
    } else {
      before_first_row = std::min(before_first_row, count);
    }
  }
  return before_first_row;
}

bool is_unit(std::string_view cell) {
  return cell.starts_with('[') || cell.starts_with('(') ||
         is_one_of(cell, {"", "-", "s", "ms", "us", "sec", "V", "mV", "uV", "\u00B5V", "\u03BCV",
                          "A", "mA", "g", "Hz", "Pa", "m/s", "a.u."});
}

/// How much a line looks like the columns' names; 0 if it cannot be.
int rank_as_names(const Cells& cells, const Grid& grid, bool comment) {
  const bool may_be_prose = comment || grid.dialect.separator == ' ';
  if (cells.size() < grid.kinds.size() || (may_be_prose && cells.size() > grid.kinds.size() + 1)) {
    return 0;
  }
  const bool distinct = std::set(cells.begin(), cells.end()).size() == cells.size();
  const bool has_numbers = std::ranges::any_of(
      cells, [&](auto cell) { return parse_number(cell, grid.dialect).has_value(); });
  if (!distinct || std::ranges::all_of(cells, is_unit)) return 1;
  return comment || has_numbers ? 2 : 3;
}

}  // namespace

Header find_header(const Sample& sample, const Reading& reading, const Grid& grid) {
  Header header{count_header_lines(sample, reading, grid)};
  int best = 1;
  for (std::size_t index = 0; index < header.lines; ++index) {
    const std::string& line = sample.head[index].text;
    Cells cells = cells_of(line, grid.dialect.separator);
    // R leaves the column of row names without a name, and "time" may head a date and a time.
    const bool first_is_unnamed =
        cells.size() + 1 == grid.kinds.size() && cells.size() > 1 && !is_comment(line) &&
        (!grid.is_numeric(0) || reading.rows.back()[0] == std::to_string(reading.rows.size()));
    if (first_is_unnamed) cells.insert(cells.begin(), "");
    const int rank = rank_as_names(cells, grid, is_comment(line));
    if (rank < best) continue;
    best = rank;
    header.names.assign(cells.begin(), cells.end());
  }
  for (std::string& name : header.names) boost::algorithm::replace_all(name, "\"\"", "\"");
  return header;
}

}  // namespace qcortex::host::tables
