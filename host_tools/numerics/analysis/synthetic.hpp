#pragma once

#include <cstdint>

#include "host_tools/support/matrix.hpp"

namespace qcortex::host {

/// Random filters of unit length, orthogonal unless there are more neurons than inputs.
Matrix random_filters(Eigen::Index neurons, Eigen::Index inputs, std::uint32_t seed = 0);

/// A problem whose answer is known.
struct Mixture {
  Rows samples;     ///< white, as independent sources of unit variance are only rotated
  Matrix unmixing;  ///< the orthonormal weights that recover the sources, one to a row
};

Mixture laplace_mixture(Eigen::Index sources, Eigen::Index samples, std::uint32_t seed);

}  // namespace qcortex::host
