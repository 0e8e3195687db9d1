#pragma once

#include <memory>

#include "host_tools/io/readers/signal_source.hpp"

namespace qcortex::host {

/// Reads `source` to its end, and gives a copy of known length in which seeking is cheap. A large
/// one lies in a temporary file.
std::unique_ptr<SignalSource> store_signals(SignalSource& source);

}  // namespace qcortex::host
