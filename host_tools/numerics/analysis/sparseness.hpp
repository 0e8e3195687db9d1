#pragma once

#include "host_tools/support/matrix.hpp"

// `samples` are white and held out; `weights` has a row for each neuron.

namespace qcortex::host {

/// The filters that are judged: the nearest orthonormal ones, with random directions in place of
/// any that are missing, so that shrinking, repeating or dying gains nothing. More neurons than
/// inputs cannot be orthogonal, and are only scaled to unit length.
Matrix judged_filters(const Matrix& weights);

/// Mean log(1 + a²) of the judged filters' responses: lower is sparser. NaN for non-finite weights.
double cauchy_loss(const Matrix& weights, RowsView samples, int threads = 1);

/// `cauchy_loss` of random filters.
double chance_loss(RowsView samples, int threads = 1);

/// `loss` on a scale where `chance` is 0 and `reference` is 1.
inline double quality(double loss, double chance, double reference) {
  return (chance - loss) / (chance - reference);
}

/// The shapes of several distributions, with an entry for each.
struct Cumulants {
  Vector variance;
  Vector skewness;
  Vector excess_kurtosis;
};

/// The sums of the first four powers of each column of `rows`, less its `origin`: a row for each.
Eigen::ArrayXXd power_sums(RowsView rows, const Eigen::ArrayXd& origin);
/// From the means of those powers.
Cumulants cumulants(const Eigen::ArrayXXd& means);

/// One entry for each neuron, from its own filter scaled to unit length.
struct Sparseness : Cumulants {
  Vector loss;
};

Sparseness neuron_sparseness(const Matrix& weights, RowsView samples, int threads = 1);

}  // namespace qcortex::host
