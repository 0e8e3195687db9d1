#pragma once

#include <optional>
#include <string_view>

#include "host_tools/input/tables/cells.hpp"

namespace qcortex::host::tables {

/// The value of a whole cell, such as -1.5e3, 1.234,5, 1'234, (12), 45% or 1.5D+03.
/// NaN and infinity count as numbers.
std::optional<double> parse_number(std::string_view cell, Dialect dialect);

}  // namespace qcortex::host::tables
