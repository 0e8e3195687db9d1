#pragma once

#include <vector>

#include "host_tools/support/matrix.hpp"

// Every matrix has a row for each neuron. The order, signs and lengths of the rows do not matter.

namespace qcortex::host {

/// The largest |cosine| between two neurons: on white input, the correlation of their responses.
double largest_correlation(const Matrix& weights);

/// 0 when each neuron recovers one source of its own, and at most 1. `unmixing` is orthonormal.
double amari_index(const Matrix& weights, const Matrix& unmixing);

struct Matching {
  std::vector<Eigen::Index> partner;  ///< for each row of `first`, a different row of `second`
  Vector cosine;                      ///< |cosine| with the partner
  Matrix aligned;                     ///< the partners, in the order and with the signs of `first`

  double median_cosine() const;
};

/// The pairing with the greatest sum of |cosine|. `second` has at least as many rows as `first`.
Matching match_neurons(const Matrix& first, const Matrix& second);

}  // namespace qcortex::host
