#pragma once

#include <cstddef>
#include <span>

#include "firmware_model/link.hpp"

namespace qcortex::firmware {

/// Serves one tracker in `memory`, from just after Request::track until the session ends. It runs
/// as a device on its own would, one sample a call, and times each call.
void serve_tracker(Port& port, Link& link, std::span<std::byte> memory);

}  // namespace qcortex::firmware
