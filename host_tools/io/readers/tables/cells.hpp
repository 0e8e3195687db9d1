#pragma once

#include <charconv>
#include <cstdint>
#include <optional>
#include <string_view>
#include <vector>

namespace qcortex::host::tables {

/// How a table spells its cells.
struct Dialect {
  char separator = ' ';  ///< a space stands for any run of spaces and tabs
  char decimal = 0;      ///< 0 if unknown: then 1,234 and the like are no numbers
};

using Cells = std::vector<std::string_view>;

/// The cells of a line, without their padding and quotes. A blank line has none.
void split_cells(std::string_view line, char separator, Cells& cells);

/// The cell in `column`, which is empty past the line's end.
inline std::string_view cell_at(const Cells& cells, std::size_t column) {
  return column < cells.size() ? cells[column] : std::string_view{};
}

/// The general case of `parse_number`.
std::optional<double> parse_spelt_number(std::string_view cell, Dialect dialect);

/// The value of a whole cell, such as -1.5e3, 1.234,5, 1'234, (12), 45% or 1.5D+03.
/// NaN and infinity count as numbers.
inline std::optional<double> parse_number(std::string_view cell, Dialect dialect) {
  if (dialect.decimal == '.' || cell.find('.') == std::string_view::npos) {
    double value = 0;
    const auto [end, error] = std::from_chars(cell.begin(), cell.end(), value);
    if (error == std::errc{} && end == cell.end()) return value;
  }
  return parse_spelt_number(cell, dialect);
}

inline bool is_number_with_some_mark(std::string_view cell, char separator) {
  return parse_number(cell, {separator, '.'}) || parse_number(cell, {separator, ','});
}

enum class CellKind : std::uint8_t {
  empty,
  number,
  missing,    ///< NA, #DIV/0! and the like
  garbled,    ///< numbers in another dialect, or ######## for one too wide for its column
  decorated,  ///< a number with something attached, such as $3 or 1.5 mV
  text
};

CellKind kind_of(std::string_view cell, Dialect dialect);

}  // namespace qcortex::host::tables
