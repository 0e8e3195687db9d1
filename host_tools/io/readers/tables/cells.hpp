#pragma once

#include <cstdint>
#include <string_view>
#include <vector>

namespace qcortex::host::tables {

/// How a table spells its cells.
struct Dialect {
  char separator = ' ';  ///< a space stands for any run of spaces and tabs
  char decimal = '.';    ///< 0 if the sample had no fractions: then only plain cases are numbers
};

using Cells = std::vector<std::string_view>;

bool is_comment(std::string_view line);

/// The cells of a line, without their padding and quotes, and without empty ones at the end.
void split_cells(std::string_view line, char separator, Cells& cells);

/// The cell in `column`, which is empty past the line's end.
inline std::string_view cell_at(const Cells& cells, std::size_t column) {
  return column < cells.size() ? cells[column] : std::string_view{};
}

enum class CellKind : std::uint8_t {
  empty,
  number,
  missing,    ///< NA, #DIV/0! and the like
  misspelt,   ///< would be one or more numbers in another dialect
  decorated,  ///< a number with something attached, such as $3 or 1.5 mV
  text
};

CellKind kind_of(std::string_view cell, Dialect dialect);

/// Whether the cell is a number or holds the place of one.
inline bool is_value(CellKind kind) {
  return kind == CellKind::number || kind == CellKind::missing;
}

/// Whether it starts as numbers, dates and times do.
bool starts_with_digits(std::string_view cell);

}  // namespace qcortex::host::tables
