#pragma once

#include <string>
#include <string_view>

namespace qcortex::host {

/// Reads `bytes` to the end as npy, npz, table, pnm, stream, checkpoint, float-state or model.
/// Returns the cause if they are refused. Anything else that goes wrong is a fault.
std::string read_as(const std::string& target, std::string_view bytes);

}  // namespace qcortex::host
