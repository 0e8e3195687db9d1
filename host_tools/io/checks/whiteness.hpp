#pragma once

#include <optional>
#include <string>

#include "host_tools/io/checks/screening.hpp"

namespace qcortex::host {

/// Nothing if `rows` are white enough to learn from, else what is wrong, such as "columns 1 and 2
/// have a correlation of 0.87". Few rows, heavy tails, outliers and frozen stretches are allowed
/// for. White rows take one look at a small sample.
std::optional<std::string> why_not_white(RowsView rows);

/// Whether all of `recording` is as white as that many rows of white sources are by chance, so that
/// its own PCA would make nothing more accurate, and owes little of that to a few peaks.
bool is_white_but_for_chance(Screening& recording, int threads);

}  // namespace qcortex::host
