#include "host_tools/io/readers/tables/grid.hpp"

#include <map>

#include "host_tools/io/readers/text.hpp"

namespace qcortex::host::tables {
namespace {

/// A column counts as numeric even with many gaps or faults, so that they are refused by line.
CellKind usual_kind(const Reading& reading, std::size_t column) {
  std::map<CellKind, std::size_t> votes;
  for (const Cells& row : reading.rows) ++votes[kind_of(row[column], reading.dialect)];
  const std::size_t numbers = votes[CellKind::number] + votes[CellKind::misspelt];
  const bool marks_events = 10 * votes[CellKind::empty] > 9 * reading.rows.size();
  if (marks_events) return CellKind::empty;
  if (numbers > 0 && numbers >= votes[CellKind::text] + votes[CellKind::decorated]) {
    return CellKind::number;
  }
  if (votes[CellKind::decorated] > votes[CellKind::text]) return CellKind::decorated;
  return votes[CellKind::text] > 0 ? CellKind::text : CellKind::empty;
}

bool labels_a_total(std::string_view cell) {
  if (cell.ends_with(':')) cell.remove_suffix(1);
  return is_one_of(lower_case(cell), {"total", "totals", "grand total", "sum", "mean", "average",
                                      "avg", "median", "min", "max", "sd", "std", "stdev"});
}

/// Words, unlike ? and -, which stand for a missing value.
bool is_label(std::string_view cell, Dialect dialect) {
  const CellKind kind = kind_of(cell, dialect);
  const bool words = kind == CellKind::text ||
                     (kind == CellKind::decorated && cell.find(' ') != std::string_view::npos);
  return words && !starts_with_digits(cell) &&
         cell.find_first_not_of("?-.*_") != std::string_view::npos;
}

}  // namespace

Grid::Grid(const Reading& reading) : dialect(reading.dialect) {
  for (std::size_t column = 0; column < reading.extent; ++column) {
    kinds.push_back(usual_kind(reading, column));
  }
  const auto with_digits = std::ranges::count_if(
      reading.rows, [](const Cells& row) { return starts_with_digits(row[0]); });
  rows_start_with_digits =
      is_numeric(0) || 10 * with_digits >= 9 * (std::ssize(reading.rows) - 1) + 1;
}

bool Grid::is_data(const Cells& cells) const {
  const std::string_view first = cell_at(cells, 0);
  if (labels_a_total(first)) return false;
  if (rows_start_with_digits && is_label(first, dialect)) return false;

  std::size_t values = 0;
  std::size_t words = 0;
  for (std::size_t column = 0; column < cells.size(); ++column) {
    if (!is_numeric(column) || cells[column].empty()) continue;
    const CellKind kind = kind_of(cells[column], dialect);
    ++(is_value(kind) || kind == CellKind::misspelt ? values : words);
  }
  return values > 0 && values >= words;
}

bool Grid::is_complete(const Cells& cells) const {
  for (std::size_t column = 0; column < kinds.size(); ++column) {
    if (is_numeric(column) && kind_of(cell_at(cells, column), dialect) != CellKind::number) {
      return false;
    }
  }
  return is_data(cells);
}

}  // namespace qcortex::host::tables
