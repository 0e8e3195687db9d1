#pragma once

#include <string>
#include <string_view>

namespace qcortex::host {

/// What hardware holds of a checkpoint: the bytes between its settings and its last CRC.
std::string_view state_section(std::string_view checkpoint);

/// `checkpoint` with another `state`.
std::string with_state_section(std::string_view checkpoint, std::string_view state);

}  // namespace qcortex::host
