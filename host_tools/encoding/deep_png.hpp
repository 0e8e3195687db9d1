#pragma once

#include <string>

#include "host_tools/support/matrix.hpp"

namespace qcortex::host {

/// The bytes of a 16-bit grey PNG file, with 0 as black and 1 as white.
std::string deep_png(const Rows& pixels);

}  // namespace qcortex::host
