#pragma once

#include <nlohmann/json_fwd.hpp>

#include "host_tools/support/matrix.hpp"

namespace qcortex::host {

/// Each row of `series` in 16 bits over its own range, for `unpack` in viewer.js. Values that are
/// not finite become gaps.
nlohmann::ordered_json packed(const Rows& series);

}  // namespace qcortex::host
