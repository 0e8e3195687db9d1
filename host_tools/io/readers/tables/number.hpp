#pragma once

#include <charconv>
#include <optional>
#include <string_view>

#include "host_tools/io/readers/tables/cells.hpp"

namespace qcortex::host::tables {

/// The general case of `parse_number`.
std::optional<double> parse_spelt_number(std::string_view cell, Dialect dialect);

/// The value of a whole cell, such as -1.5e3, 1.234,5, 1'234, (12), 45% or 1.5D+03.
/// NaN and infinity count as numbers.
inline std::optional<double> parse_number(std::string_view cell, Dialect dialect) {
  if (dialect.decimal == '.' ||
      (dialect.decimal == 0 && cell.find('.') == std::string_view::npos)) {
    double value = 0;
    const auto [end, error] = std::from_chars(cell.begin(), cell.end(), value);
    if (error == std::errc{} && end == cell.end()) return value;
  }
  return parse_spelt_number(cell, dialect);
}

}  // namespace qcortex::host::tables
