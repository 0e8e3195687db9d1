#pragma once

#include "host_tools/io/readers/signal_source.hpp"

namespace qcortex::host {

/// The rows that lie far outside the bulk of a recording, and are no peaks of a source.
///
/// Either mistake costs sources. A glitch that stays in the covariance takes a dimension for
/// itself; a peak that is left out of it leaks into every other output. Size cannot tell them
/// apart, but direction can: all the peaks of a source, large and small, lie on one line.
Stretches find_glitches(SignalSource& source, int threads);

}  // namespace qcortex::host
