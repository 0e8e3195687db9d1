#include "host_tools/io/readers/tables/dialect.hpp"

#include <map>
#include <set>

#include "host_tools/io/readers/tables/number.hpp"
#include "host_tools/io/readers/text.hpp"
#include "host_tools/support/error.hpp"

namespace qcortex::host::tables {
namespace {

bool contains(std::string_view text, char c) { return text.find(c) != std::string_view::npos; }

bool occurs(const Sample& sample, char c) {
  return std::ranges::any_of(sample.head,
                             [&](const SampleLine& line) { return contains(line.text, c); });
}

Reading read_as(const Sample& sample, Dialect dialect) {
  constexpr std::size_t clean_weight = 4;
  std::map<std::size_t, Reading> by_extent;
  Cells cells;
  for (const SampleLine& line : sample.head) {
    if (is_comment(line.text) ||
        (dialect.separator != ' ' && !contains(line.text, dialect.separator))) {
      continue;
    }
    split_cells(line.text, dialect.separator, cells);
    std::size_t extent = 0;
    std::size_t digits = 0;
    bool clean = true;
    for (std::size_t column = 0; column < cells.size(); ++column) {
      const CellKind kind = kind_of(cells[column], dialect);
      if (kind == CellKind::number) digits += std::ranges::count_if(cells[column], is_digit);
      if (kind == CellKind::misspelt) clean = false;
      if (kind != CellKind::empty && kind != CellKind::text) extent = column + 1;
    }
    if (digits == 0) continue;
    Reading& reading = by_extent[extent];
    reading.rows.push_back(cells);
    reading.clean_rows += clean ? 1 : 0;
    reading.score += digits * (clean ? clean_weight : 1);
  }
  Reading best;
  for (auto& [extent, reading] : by_extent) {
    if (reading.score < best.score) continue;
    best = std::move(reading);
    best.extent = extent;
  }
  best.dialect = dialect;
  return best;
}

/// Of two marks that make equal sense, this leaves `decimal` at 0.
Reading read_with(const Sample& sample, char separator, char decimal) {
  if (decimal != 0) return read_as(sample, {separator, decimal});
  Reading with_point = read_as(sample, {separator, '.'});
  if (separator == ',' && !occurs(sample, '"')) return with_point;
  Reading with_comma = read_as(sample, {separator, ','});
  if (with_point.score == with_comma.score) with_point.dialect.decimal = 0;
  return with_comma.score > with_point.score ? std::move(with_comma) : std::move(with_point);
}

bool is_zero_padded(std::string_view cell) {
  return cell.size() > 1 && cell[0] == '0' && is_digit(cell[1]);
}

/// Lines such as 3,05 and -0,5 are single numbers: nobody writes two integers that way.
bool commas_lie_inside_numbers(const Reading& by_commas, const Reading& by_spaces) {
  const auto any_row = [&](auto test) { return std::ranges::any_of(by_commas.rows, test); };
  return by_spaces.clean_rows >= by_commas.clean_rows && by_spaces.extent == 1 &&
         any_row(
             [](const Cells& row) { return row[0] == "-0" || is_zero_padded(cell_at(row, 1)); }) &&
         !any_row([](const Cells& row) { return is_zero_padded(row[0]); });
}

/// Spaces also occur inside dates and labels, so they separate only when nothing else does.
bool spaces_are_better(const Reading& by_spaces, const Reading& other) {
  if (other.score == 0 || by_spaces.clean_rows > 2 * other.clean_rows) return true;
  if (other.dialect.separator == '\t') {
    return by_spaces.clean_rows > other.clean_rows;  // aligned by tabs
  }
  return other.dialect.separator == ',' && commas_lie_inside_numbers(other, by_spaces);
}

Reading choose_separator(const Sample& sample, char decimal) {
  if (sample.declared_separator != 0) {
    Reading declared = read_with(sample, sample.declared_separator, decimal);
    if (declared.score > 0) return declared;
  }
  Reading best;
  for (const char separator : {'\t', ';', '|', ','}) {
    const bool is_the_decimal_mark = separator == decimal && !occurs(sample, '"');
    if (is_the_decimal_mark || !occurs(sample, separator)) continue;
    Reading reading = read_with(sample, separator, decimal);
    if (reading.score > best.score) best = std::move(reading);
  }
  Reading by_spaces = read_with(sample, ' ', decimal);
  return spaces_are_better(by_spaces, best) ? std::move(by_spaces) : std::move(best);
}

/// Settles cells such as 1,234, which are numbers under both marks.
char choose_decimal(const Reading& reading, const std::string& path) {
  const char separator = reading.dialect.separator;
  std::set<char> marks;
  std::string_view example;
  bool beside_integers = false;
  bool surely_thousands = false;
  for (std::size_t column = 0; column < reading.extent; ++column) {
    bool doubtful = false;
    bool integers = false;
    bool final_zero = false;
    for (const Cells& row : reading.rows) {
      const std::string_view cell = row[column];
      if (parse_number(cell, reading.dialect)) {
        integers |= cell != "0";
      } else if (parse_number(cell, {separator, '.'})) {
        doubtful = true;
        final_zero |= cell.ends_with('0');
        marks.insert(contains(cell, '.') ? '.' : ',');
        example = cell;
      }
    }
    beside_integers |= doubtful && integers;
    // A format that drops the fraction of 987 would also drop the last digit of 1,230.
    surely_thousands |= final_zero && integers;
  }
  if (marks.empty()) return 0;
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

Reading best_reading(const Sample& sample, char decimal) {
  Reading reading = choose_separator(sample, decimal);
  if (reading.dialect.decimal == 0) reading.dialect.decimal = choose_decimal(reading, sample.path);
  return reading;
}

}  // namespace qcortex::host::tables
