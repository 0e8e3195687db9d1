#include "host_tools/io/readers/tables/layout.hpp"

#include <boost/algorithm/string/replace.hpp>
#include <cmath>
#include <map>
#include <set>

#include "host_tools/io/readers/text.hpp"

namespace qcortex::host::tables {
namespace {

std::string_view without_comment_mark(std::string_view line) {
  line = trimmed(line);
  return line.substr(std::min(line.find_first_not_of("#%/"), line.size()));
}

/// A column counts as numeric even with many gaps or faults, so that they are refused by line.
CellKind usual_kind(const Reading& reading, std::size_t column) {
  std::map<CellKind, std::size_t> votes;
  for (const Cells& row : reading.rows) {
    ++votes[kind_of(row[column], reading.dialect)];
    if (10 * (votes[CellKind::number] + votes[CellKind::garbled]) >= reading.rows.size())
      return CellKind::number;
  }
  return 2 * votes[CellKind::decorated] > reading.rows.size() ? CellKind::decorated
                                                              : CellKind::text;
}

bool labels_a_total(std::string_view cell) {
  if (cell.ends_with(':')) cell.remove_suffix(1);
  return is_one_of(lower_case(cell), {"total", "totals", "grand total", "sum", "mean", "average",
                                      "avg", "median", "min", "max", "sd", "std", "stdev"});
}

bool is_unit(std::string_view cell) {
  return cell.starts_with('[') || cell.starts_with('(') ||
         is_one_of(cell, {"", "-", "s", "ms", "us", "sec", "V", "mV", "uV", "\u00B5V", "\u03BCV",
                          "A", "mA", "g", "Hz", "Pa", "m/s", "a.u."});
}

bool all_empty(const Cells& cells) { return std::ranges::all_of(cells, &std::string_view::empty); }

}  // namespace

bool has_comment_mark(std::string_view line) {
  line = trimmed(line);
  return line.starts_with('#') || line.starts_with('%') || line.starts_with("//");
}

bool is_plain_comment(std::string_view line) {
  const std::string_view rest = without_comment_mark(line);
  return has_comment_mark(line) && rest.starts_with(' ') && !trimmed(line).starts_with("###");
}

Grid::Grid(const Reading& reading) : dialect(reading.dialect) {
  for (std::size_t column = 0; column < reading.rows[0].size(); ++column) {
    kinds.push_back(usual_kind(reading, column));
  }
  while (!kinds.empty() && kinds.back() == CellKind::text) kinds.pop_back();
}

bool Grid::split(std::string_view line, Cells& cells) const {
  split_cells(line, dialect.separator, cells);
  if (!has_comment_mark(line)) return !cells.empty();
  return !is_plain_comment(line) && cells.size() >= kinds.size() && is_row(cells);
}

bool Grid::is_row(const Cells& cells) const {
  std::size_t values = 0;
  std::size_t words = 0;
  std::size_t blanks = 0;
  for (std::size_t column = 0; column < kinds.size(); ++column) {
    if (!is_numeric(column)) continue;
    const std::string_view cell = cell_at(cells, column);
    const CellKind kind = kind_of(cell, dialect);
    if (kind == CellKind::number && column == 0 && cells.size() >= kinds.size()) return true;
    // "about 2.5" and "1.5 mV" are faulty values, while "3V3" and "10Hz" are names.
    const bool is_word = kind == CellKind::text ||
                         (kind == CellKind::decorated && cell.find_first_of(".,") == cell.npos);
    ++(kind == CellKind::empty ? blanks : is_word ? words : values);
  }
  return values > 0 && (words == 0 || (blanks == 0 && values >= words));
}

bool Grid::is_complete(const Cells& cells) const {
  for (std::size_t column = 0; column < kinds.size(); ++column) {
    if (is_numeric(column) && !parse_number(cell_at(cells, column), dialect)) return false;
  }
  return true;
}

/// pandas and people number the columns. Such a line must be unlike the rows below it.
bool Grid::numbers_the_columns(const Cells& cells, const Reading& reading) const {
  constexpr std::size_t least_rows = 8;
  const auto counts_up = [&](const Cells& row, std::size_t first) {
    const auto start = static_cast<std::size_t>(
        std::fmin(std::abs(parse_number(cell_at(row, first), dialect).value_or(0)), 1e9));
    for (std::size_t column = first; column < kinds.size(); ++column) {
      if (cell_at(row, column) != std::to_string(start + column - first)) return false;
    }
    return kinds.size() >= first + 2;
  };
  if (names_a_clock(cells[0]) && cell_at(reading.rows.back(), 0) != cells[0]) return true;
  const std::size_t first = parse_number(cells[0], dialect) ? 0 : 1;
  if (!is_one_of(cell_at(cells, first), {"0", "1"}) || !counts_up(cells, first)) return false;
  if (cells.size() != reading.rows[0].size()) return false;
  if (cells[0].empty() && is_numeric(0)) return true;
  if (reading.rows.size() < least_rows) return false;
  const auto fractions = std::ranges::count_if(reading.rows, [&](const Cells& row) {
    const double last = parse_number(row[kinds.size() - 1], dialect).value_or(0);
    return last != std::trunc(last);
  });
  return 2 * fractions > std::ssize(reading.rows) ||
         (kinds.size() >= 4 && !counts_up(reading.rows[1], 1));
}

/// How much a line looks like the columns' names; 0 if it cannot be.
int Grid::rank_as_names(const Cells& cells, bool comment) const {
  Cells named = cells;
  while (!named.empty() && named.back().empty()) named.pop_back();
  const bool may_be_prose = comment || dialect.separator == ' ';
  if (named.size() < kinds.size() || (may_be_prose && named.size() > kinds.size() + 1)) return 0;
  const bool distinct = std::set(named.begin(), named.end()).size() == named.size();
  if (!distinct || std::ranges::all_of(named, is_unit)) return 1;
  const auto is_number = [&](auto cell) { return parse_number(cell, dialect).has_value(); };
  return comment || std::ranges::any_of(named, is_number) ? 2 : 3;
}

Grid::Header Grid::find_header(std::span<const std::string_view> lines,
                               const Reading& reading) const {
  Header header;
  int best = 1;
  bool named = false;  // by a line that is no comment
  bool titled = false;
  bool pending = false;  // faulty or empty rows lie between the header so far and this line
  Cells cells;
  for (std::size_t index = 0; index < lines.size(); ++index) {
    const bool counts = split(lines[index], cells);
    if (counts && (all_empty(cells) || is_row(cells)) &&
        (named || !numbers_the_columns(cells, reading))) {
      if (titled && !named && !pending && all_empty(cells)) {
        header.lines = index + 1;
        continue;
      }
      // Until the columns are named, such a line may yet turn out to be a title.
      if (!all_empty(cells) && (named || is_complete(cells))) break;
      pending = true;
      continue;
    }
    if (!counts && pending) continue;
    header.lines = index + 1;
    pending = false;
    if (!counts) split_cells(trimmed(without_comment_mark(lines[index])), dialect.separator, cells);
    // R leaves the column of row names without a name, and "time" may head a date and a time.
    if (counts && cells.size() + 1 == kinds.size() && cells.size() > 1 &&
        (!is_numeric(0) || reading.rows[0][0] == "1")) {
      cells.insert(cells.begin(), "");
    }
    const int rank = rank_as_names(cells, !counts);
    titled |= counts;
    named |= counts && rank > 1;
    if (rank < best) continue;
    best = rank;
    header.names.assign(cells.begin(), cells.end());
  }
  while (!header.names.empty() && header.names.back().empty()) header.names.pop_back();
  for (std::string& name : header.names) {
    name = as_utf8(name);
    boost::algorithm::replace_all(name, "\"\"", "\"");
    std::ranges::replace_if(
        name, [](char c) { return c == '\n' || c == '\r'; }, ' ');
  }
  return header;
}

std::size_t Grid::count_footer(std::span<const std::string_view> lines,
                               const std::vector<Cells>& rows) const {
  Cells cells;
  for (std::size_t count = 0; count < lines.size(); ++count) {
    if (!split(lines[lines.size() - 1 - count], cells)) continue;
    // A label that other rows have too, as a condition called "max" does, marks no total.
    const auto same_label = [&](const Cells& row) {
      return row[0] == cells[0] && row[0].data() != cells[0].data();
    };
    const bool is_total = labels_a_total(cells[0]) && std::ranges::none_of(rows, same_label);
    if (!is_total && is_row(cells)) return count;
  }
  return 0;
}

}  // namespace qcortex::host::tables
