#pragma once

#include "host_tools/io/readers/signal_source.hpp"
#include "host_tools/numerics/pca/whitening.hpp"

namespace qcortex::host {

/// The block of a `Highpass` that takes off the drift of `source`, or 0 if it has none.
/// `whitening` is that of the source as it stands.
///
/// A slow sine may be drift or a source. It is drift if sources lie beneath it: if what remains
/// without it is neither Gaussian noise nor the slope and edges of the slow part itself.
int find_drift(SignalSource& source, const Whitening& whitening, int threads);

}  // namespace qcortex::host
