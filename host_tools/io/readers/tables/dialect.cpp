#include "host_tools/io/readers/tables/layout.hpp"

#include <map>
#include <set>

#include "host_tools/io/readers/text.hpp"
#include "host_tools/support/error.hpp"

namespace qcortex::host::tables {
namespace {

bool contains(std::string_view text, char c) { return text.find(c) != std::string_view::npos; }

Reading read_with(std::span<const std::string_view> lines, char separator) {
  constexpr std::size_t clean_weight = 4;
  std::map<std::size_t, Reading> by_width;
  Cells cells;
  for (const std::string_view line : lines) {
    if (separator != ' ' && !contains(line, separator)) continue;
    split_cells(line, separator, cells);
    std::size_t digits = 0;
    bool clean = true;
    for (const std::string_view cell : cells) {
      if (is_number_with_some_mark(cell, separator)) {
        digits += std::ranges::count_if(cell, is_digit);
      } else if (kind_of(cell, {separator, '.'}) == CellKind::garbled) {
        clean = false;
      }
    }
    if (digits == 0) continue;
    by_width[cells.size()].rows.push_back(cells);
    by_width[cells.size()].score += digits * (clean ? clean_weight : 1);
  }
  Reading best;
  for (auto& [width, reading] : by_width) {
    if (reading.score >= best.score) best = std::move(reading);
  }
  best.dialect.separator = separator;
  return best;
}

bool is_zero_padded(std::string_view cell) {
  return cell.size() > 1 && cell[0] == '0' && is_digit(cell[1]);
}

/// Spaces also occur inside dates and labels, so they separate only when nothing else does.
bool spaces_are_better(const Reading& by_spaces, const Reading& other) {
  if (other.score == 0 || by_spaces.score > 2 * other.score) return true;
  if (other.dialect.separator == '\t') {  // columns aligned by runs of tabs
    return by_spaces.rows.size() > other.rows.size() && by_spaces.score > other.score;
  }
  // 3,05 and -0,5 are single numbers: nobody writes two integers that way.
  const auto any_row = [&](auto test) { return std::ranges::any_of(other.rows, test); };
  return other.dialect.separator == ',' && by_spaces.score >= other.score &&
         by_spaces.rows[0].size() == 1 &&
         any_row([](auto& row) { return row[0] == "-0" || is_zero_padded(cell_at(row, 1)); }) &&
         !any_row([](auto& row) { return is_zero_padded(row[0]); });
}

Reading choose_separator(std::span<const std::string_view> lines, Dialect given) {
  Reading best = given.separator != 0 ? read_with(lines, given.separator) : Reading{};
  if (best.score > 0) return best;
  const bool quotes = std::ranges::any_of(lines, [](auto line) { return contains(line, '"'); });
  for (const char separator : {'\t', ';', '|', ','}) {
    if (separator == given.decimal && !quotes) continue;
    Reading reading = read_with(lines, separator);
    if (reading.score > best.score) best = std::move(reading);
  }
  Reading by_spaces = read_with(lines, ' ');
  return spaces_are_better(by_spaces, best) ? std::move(by_spaces) : std::move(best);
}

/// Cells such as 1,5 decide. Those such as 1,234 are numbers under both marks.
char choose_decimal(const Reading& reading, const std::string& path) {
  const char separator = reading.dialect.separator;
  std::ptrdiff_t lead_of_points = 0;
  std::set<char> marks;  // of the doubtful cells
  std::string_view example;
  bool beside_integers = false;
  bool surely_thousands = false;
  for (std::size_t column = 0; column < reading.rows[0].size(); ++column) {
    bool doubtful = false;
    bool integers = false;
    bool final_zero = false;
    for (const Cells& row : reading.rows) {
      const std::string_view cell = row[column];
      const bool with_point = parse_number(cell, {separator, '.'}).has_value();
      const bool with_comma = parse_number(cell, {separator, ','}).has_value();
      lead_of_points += int{with_point} - int{with_comma};
      if (!with_point || !with_comma) continue;
      if (!contains(cell, '.') && !contains(cell, ',')) {
        integers |= cell != "0";
        continue;
      }
      doubtful = true;
      final_zero |= cell.ends_with('0');
      marks.insert(contains(cell, '.') ? '.' : ',');
      example = cell;
    }
    if (2 * std::abs(lead_of_points) > std::ssize(reading.rows)) break;
    beside_integers |= doubtful && integers;
    // A format that drops the fraction of 987 would also drop the last digit of 1,230.
    surely_thousands |= final_zero && integers;
  }
  if (lead_of_points != 0) return lead_of_points > 0 ? '.' : ',';
  if (marks.empty()) return separator == ',' ? '.' : 0;
  if (marks == std::set{'.'}) {
    if (separator == ' ' || separator == ',' || (separator != ';' && !beside_integers)) return '.';
    if (surely_thousands) return ',';
  } else if (marks == std::set{','}) {
    if (surely_thousands || (separator == ',' && beside_integers)) return '.';
    if (separator == ';' && !beside_integers) return ',';
  }
  fail(
      "{} is ambiguous: the mark in {} may set off decimals or thousands; add `decimal` point or "
      "`decimal` comma",
      path, example);
}

}  // namespace

Reading best_reading(std::span<const std::string_view> lines, Dialect given,
                     const std::string& path) {
  constexpr std::size_t enough_to_choose = 128;
  std::vector<std::string_view> some;
  for (std::size_t at = 0; at < lines.size(); at += (lines.size() / enough_to_choose) | 1)
    some.push_back(lines[at]);
  Reading reading = choose_separator(some, given);
  const std::size_t width = reading.rows.empty() ? 0 : reading.rows[0].size();
  const auto is_number = [&](auto cell) {
    return is_number_with_some_mark(cell, reading.dialect.separator);
  };
  reading.rows.clear();
  for (Cells cells; const std::string_view line : lines) {
    split_cells(line, reading.dialect.separator, cells);
    if (cells.size() == width && std::ranges::any_of(cells, is_number))
      reading.rows.push_back(cells);
  }
  const bool settled = given.decimal != 0 || reading.rows.empty();
  reading.dialect.decimal = settled ? given.decimal : choose_decimal(reading, path);
  return reading;
}

bool could_be_split_numbers(const Reading& reading) {
  constexpr std::size_t enough_to_show_a_zero = 100;  // a tenth of all fractions start with one
  std::size_t long_fractions = 0;
  bool starts_with_zero = false;
  for (const Cells& row : reading.rows) {
    for (std::size_t column = 0; column < row.size(); ++column) {
      const bool fraction = column % 2 == 1;
      const std::string_view cell = row[column];
      if (cell.find_first_not_of(fraction ? "0123456789" : "-0123456789") != cell.npos) {
        return false;
      }
      long_fractions += fraction && cell.size() > 1 ? 1 : 0;
      starts_with_zero |= fraction && is_zero_padded(cell);
    }
  }
  return reading.dialect.separator == ',' &&
         (starts_with_zero || long_fractions < enough_to_show_a_zero);
}

}  // namespace qcortex::host::tables
