#include "host_tools/studies/paper/coefficients.hpp"

#include <cmath>

#include "host_tools/numerics/linalg/product.hpp"
#include "host_tools/numerics/reference/objectives.hpp"
#include "qcortex/settings.hpp"

namespace qcortex::host::paper {
namespace {

/// A coefficient at a also adds a^2 to its neuron's variance. That draws a parabola from the
/// penalty on the standard deviation, and another from the divisor of a moment.
Curve effective_objective(Objective objective, const Matrix& weights, const Rows& coefficients,
                          Grid grid) {
  const double sd = weights.rowwise().norm().mean();
  const int degree = definition(objective).degree;
  const double moment =
      degree == 0 ? 0 : reference::pointwise_values(objective, coefficients.cast<double>()).mean();
  const auto [a, alone] = objective_curve(objective, grid);
  return {a, (alone - degree * moment * a.square() / (2 * sd * sd)) / std::pow(sd, degree) +
                 a.square() * (1 - sd) / sd};
}

}  // namespace

Curve objective_curve(Objective objective, Grid grid) {
  return {grid.centres(), reference::pointwise_values(objective, grid.centres())};
}

Curve objective_curve_from_table(Objective objective, Grid grid) {
  const Formats formats = preset_formats(Precision::q16, objective);
  const Eigen::ArrayXi raw =
      (grid.centres() * (1 << formats.response.fraction)).round().cast<int>();
  const auto slope = [&](int response) {
    return std::ldexp(drive_for(objective, response, formats.response, formats.drive),
                      -formats.drive.fraction - formats.response.fraction);
  };
  Curve curve{grid.centres(), grid.centres()};
  double sum = 0;
  for (int bin = 0, response = raw[0]; bin < raw.size(); ++bin) {
    for (; response < raw[bin]; ++response) sum += (slope(response) + slope(response + 1)) / 2;
    curve.y[bin] = sum;
  }
  return curve;
}

Rows coefficients_of(const Matrix& weights, RowsView patches) {
  return product(patches, Rows(weights.cast<float>()).transpose());
}

Curve density_of(const Rows& coefficients, Grid grid) {
  constexpr double fewest = 10;
  const double width = grid.width();
  Eigen::ArrayXd counts = 0 * grid.centres();
  for (const float a : coefficients.reshaped<Eigen::RowMajor>()) {
    const double place = a / width + grid.bins_each_side + 0.5;
    if (place >= 0 && place < counts.size()) ++counts[static_cast<Eigen::Index>(place)];
  }
  return {grid.centres(), (counts < fewest).select(NAN, counts / width / coefficients.size())};
}

Distribution measure_distribution(Objective objective, const Matrix& weights,
                                  const Rows& coefficients, const Curve& before, Grid grid) {
  const Curve density = density_of(coefficients, grid);
  return {density,
          {density.x, (density.y / before.y).log()},
          is_pointwise(objective) ? effective_objective(objective, weights, coefficients, grid)
                                  : Curve{}};
}

}  // namespace qcortex::host::paper
