#include "host_tools/studies/paper/coefficients.hpp"

#include <cmath>
#include <limits>

#include "host_tools/numerics/linalg/product.hpp"
#include "host_tools/numerics/reference/objectives.hpp"
#include "qcortex/settings.hpp"

namespace qcortex::host::paper {
namespace {

Rows respond(const Matrix& weights, RowsView patches) {
  return product(patches, Rows(weights.cast<float>()).transpose());
}

Curve density_of(const Rows& coefficients, Grid grid) {
  constexpr double fewest = 10;
  const double width = grid.width();
  std::vector<double> counts(grid.size());
  for (const float a : coefficients.reshaped<Eigen::RowMajor>()) {
    const double place = a / width + grid.bins_each_side + 0.5;
    if (place >= 0 && place < grid.size()) ++counts[static_cast<std::size_t>(place)];
  }
  Curve density;
  for (int bin = 0; bin < grid.size(); ++bin) {
    density.add(grid.centre(bin), counts[bin] < fewest ? std::numeric_limits<double>::quiet_NaN()
                                                       : counts[bin] / width / coefficients.size());
  }
  return density;
}

/// A coefficient at a also adds a^2 to its neuron's variance. That draws a parabola from the
/// penalty on the standard deviation, and another from the divisor of a moment.
Curve effective_objective(Objective objective, const Matrix& weights, const Rows& coefficients,
                          Grid grid) {
  const double sd = weights.rowwise().norm().mean();
  const int degree = definition(objective).degree;
  const double moment =
      degree == 0 ? 0 : reference::pointwise_values(objective, coefficients.cast<double>()).mean();
  Curve curve = objective_curve(objective, grid);
  for (int bin = 0; bin < grid.size(); ++bin) {
    const double square = curve.x[bin] * curve.x[bin];
    curve.y[bin] =
        (curve.y[bin] - degree * moment * square / (2 * sd * sd)) / std::pow(sd, degree) +
        square * (1 - sd) / sd;
  }
  return curve;
}

}  // namespace

bool is_pointwise(Objective objective) { return definition(objective).slope != nullptr; }

Curve objective_curve(Objective objective, Grid grid) {
  const Matrix values = reference::pointwise_values(
      objective, Vector::LinSpaced(grid.size(), -grid.reach, grid.reach));
  Curve curve;
  for (int bin = 0; bin < grid.size(); ++bin) curve.add(grid.centre(bin), values(bin));
  return curve;
}

Curve objective_curve_from_table(Objective objective, Grid grid) {
  const Formats formats = preset_formats(Precision::q16, objective);
  const auto raw = [&](int bin) {
    return static_cast<int>(std::lround(std::ldexp(grid.centre(bin), formats.response.fraction)));
  };
  const auto slope = [&](int response) {
    return std::ldexp(drive_for(objective, response, formats.response, formats.drive),
                      -formats.drive.fraction - formats.response.fraction);
  };
  Curve curve;
  double sum = 0;
  for (int bin = 0, response = raw(0); bin < grid.size(); ++bin) {
    for (; response < raw(bin); ++response) sum += (slope(response) + slope(response + 1)) / 2;
    curve.add(grid.centre(bin), sum);
  }
  return curve;
}

Distribution measure_distribution(Objective objective, const Matrix& before, const Matrix& after,
                                  RowsView patches, Grid grid) {
  const Curve start = density_of(respond(before, patches), grid);
  const Rows coefficients = respond(after, patches);
  Distribution result{density_of(coefficients, grid), {}, {}};
  for (int bin = 0; bin < grid.size(); ++bin) {
    result.change.add(start.x[bin], std::log(result.density.y[bin] / start.y[bin]));
  }
  if (is_pointwise(objective)) {
    result.effective = effective_objective(objective, after, coefficients, grid);
  }
  return result;
}

}  // namespace qcortex::host::paper
