#pragma once

#include <optional>
#include <string>

#include "host_tools/support/matrix.hpp"

namespace qcortex::host {

/// Nothing if `rows` are white enough to learn from, else what is wrong, such as "columns 1 and 2
/// have a correlation of 0.87". Few rows, heavy tails, outliers and frozen stretches are allowed
/// for. White rows take one look at a small sample.
std::optional<std::string> why_not_white(RowsView rows);

}  // namespace qcortex::host
