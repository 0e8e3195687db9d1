#pragma once

#include "host_tools/numerics/pca/moments.hpp"

namespace qcortex::host {

/// The moments of patches, averaged over all pairs of pixels with the same offset. Where patches
/// come from anywhere in much larger images, that changes nothing but the sampling noise.
Moments stationary_moments(const Moments& moments, int side);

}  // namespace qcortex::host
