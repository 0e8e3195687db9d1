#pragma once

#include <cstddef>
#include <span>

#include "firmware_model/port.hpp"
#include "firmware_model/tracking_session.hpp"
#include "qcortex/engine.hpp"

namespace qcortex::firmware {

/// `engine_for`, or a function that names one engine and so links only that.
using EngineChoice = Engine (*)(const Settings& settings, int kernel);

/// The firmware's main loop: serves the host until the line ends. All that it keeps, apart from
/// its stack, is in `memory`, which is aligned to 8 bytes. With a null `tracking`, the live rule
/// is not linked.
void serve(Port& port, std::span<std::byte> memory, EngineChoice choose,
           decltype(&serve_tracker) tracking = serve_tracker);

}  // namespace qcortex::firmware
