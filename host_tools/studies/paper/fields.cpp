#include "host_tools/studies/paper/fields.hpp"

#include <algorithm>
#include <cmath>

#include "host_tools/numerics/analysis/median.hpp"
#include "host_tools/numerics/analysis/similarity.hpp"

namespace qcortex::host::paper {
namespace {

double radius_of(const Vector& field, int side) {
  if (field.isZero(0)) return 0;
  const Matrix energy = field.cwiseAbs2().reshaped(side, side) / field.squaredNorm();
  const Vector place = Vector::LinSpaced(side, 0, side - 1);
  const auto variance = [&](const Vector& shares) {
    return shares.dot(Vector((place.array() - shares.dot(place)).square()));
  };
  return std::sqrt(variance(energy.rowwise().sum()) + variance(energy.colwise().sum().transpose()));
}

/// An elongated Gabor whose trough is clearly deeper than its peak is high.
bool is_dark_line(const Vector& field, const Gabor& fit) {
  return fit.r_squared >= good_gabor_fit && fit.along >= 2 * fit.across &&
         -field.minCoeff() >= 1.25 * field.maxCoeff();
}

double mean_kurtosis(const Sparseness& sparseness) { return sparseness.excess_kurtosis.mean() + 3; }

}  // namespace

Fields measure_fields(const Matrix& weights, const Stimuli& stimuli) {
  const int side = stimuli.whitening->side;
  Fields fields;
  fields.basis = stimuli.whitening->basis(weights);
  fields.fits = fit_gabors(fields.basis, side);
  fields.sparseness = neuron_sparseness(weights, stimuli.held_out);
  fields.sd = weights.rowwise().norm().mean();
  fields.correlation = largest_correlation(weights);
  fields.overfit =
      mean_kurtosis(neuron_sparseness(weights, stimuli.batch)) / mean_kurtosis(fields.sparseness);
  std::vector<double> fits;
  std::vector<double> radii;
  int dark_lines = 0;
  for (Eigen::Index n = 0; n < weights.rows(); ++n) {
    const Vector field = fields.basis.row(n);
    fits.push_back(fields.fits[n].r_squared);
    radii.push_back(radius_of(field, side));
    dark_lines += is_dark_line(field, fields.fits[n]) ? 1 : 0;
  }
  fields.r_squared = median(fits);
  fields.radius = median(radii);
  fields.dark_lines = static_cast<double>(dark_lines) / weights.rows();
  return fields;
}

}  // namespace qcortex::host::paper
