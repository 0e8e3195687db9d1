#pragma once

// The paper's objectives in double precision. Nothing here comes from the core but their names.
// `weights` has a row for each neuron; `patches` and `responses` have a row for each patch.

#include "host_tools/support/matrix.hpp"
#include "qcortex/objective.hpp"

namespace qcortex::host::reference {

/// What one response adds to a pointwise objective, at unit variance. Not for `squares`.
Matrix pointwise_values(Objective objective, Matrix responses);

/// The sparseness term, which learning maximises.
double sparseness(Objective objective, const Matrix& weights, const Matrix& patches);

/// The decorrelation term.
double penalty(const Matrix& weights, const Matrix& patches, double lambda);

// The gradients take the patches to be white, as the neurons do.

/// What a neuron multiplies a patch by before adding it to its trace.
Matrix pointwise_drives(Objective objective, Matrix responses);
/// The same under `squares`, whose `lateral` weights hear the excess `squares`.
Matrix lateral_drives(const Matrix& responses, const Matrix& squares, const Matrix& lateral);

/// a^2 - 1, which neurons broadcast under `squares`.
Matrix excess_squares(const Matrix& responses);

/// The lateral weights of `squares`, from the mean products of the excess squares.
Matrix lateral_weights(const Matrix& mean_products);

/// The gradient of the sparseness term, from the mean of drive x patch.
Matrix gradient_from_traces(Objective objective, const Matrix& weights, const Matrix& mean_traces);

/// The steps above in one, on a whole batch.
Matrix sparseness_gradient(Objective objective, const Matrix& weights, const Matrix& patches);

/// `squares` as the paper prints it, with covariances in place of correlation coefficients.
double printed_squares(const Matrix& weights, const Matrix& patches);
Matrix printed_squares_gradient(const Matrix& weights, const Matrix& patches);

Matrix penalty_gradient(const Matrix& weights, double lambda);

/// Each row of `vectors` less its part along the same row of `directions`, which have unit length.
Matrix without_radial_part(const Matrix& vectors, const Matrix& directions);

}  // namespace qcortex::host::reference
