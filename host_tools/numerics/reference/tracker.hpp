#pragma once

#include <memory>

#include "qcortex/live.hpp"

namespace qcortex::host::reference {

/// The live rule in double precision, written with matrices and apart from the core, so that it can
/// catch the core's mistakes. Only the filters that it publishes are rounded, to about 24 bits.
std::shared_ptr<Tracker> make_tracker(LiveSettings settings);

}  // namespace qcortex::host::reference
