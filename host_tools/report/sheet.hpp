#pragma once

#include <string>

#include "host_tools/support/matrix.hpp"

namespace qcortex::host {

/// A complete PNG file.
struct Png {
  std::string bytes;
};

/// Each row of `fields` as a square tile, scaled on its own so that zero is mid-grey.
/// With `columns` of 0 the sheet is about square.
Png field_sheet(const Matrix& fields, int side, int columns = 0);

/// For neurons that do not look at images: a row each, blue for negative and red for positive.
Png heat_map(const Matrix& weights);

}  // namespace qcortex::host
