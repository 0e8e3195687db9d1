#pragma once

#include "host_tools/numerics/pca/moments.hpp"
#include "host_tools/numerics/pca/whitening.hpp"

namespace qcortex::host {

/// Whitens onto the `components` that follow the first `drop`, of samples multiplied by `window`.
/// It keeps fewer, perhaps none, if the rest hold nothing but rounding noise.
Whitening principal_components(Moments moments, const Vector& window, int drop, int components,
                               int threads);

/// If the samples were roughly white, turns the result so that it moves them as little as it can.
/// Weights then mean nearly the same with and without it.
void keep_axes_if_nearly_white(Whitening& whitening);

}  // namespace qcortex::host
