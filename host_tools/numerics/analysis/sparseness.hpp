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

/// One entry for each neuron, from its own filter scaled to unit length.
struct Sparseness {
  Vector loss;
  Vector excess_kurtosis;
  Vector skewness;
};

Sparseness neuron_sparseness(const Matrix& weights, RowsView samples, int threads = 1);

}  // namespace qcortex::host
