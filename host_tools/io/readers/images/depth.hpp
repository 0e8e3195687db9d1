#pragma once

#include "host_tools/support/matrix.hpp"

namespace qcortex::host {

/// Whether an image has levels that no 8-bit one, grey or colour, has. It looks at a sample.
bool is_deep(const Rows& pixels);

}  // namespace qcortex::host
