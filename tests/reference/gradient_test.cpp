#include <doctest/doctest.h>

#include <cmath>
#include <functional>

#include "host_tools/numerics/analysis/synthetic.hpp"
#include "host_tools/numerics/linalg/decompositions.hpp"
#include "host_tools/numerics/reference/objectives.hpp"

namespace qcortex::host::reference {
namespace {

/// Skewed, sparse patches whose mean is exactly 0 and whose covariance is exactly I.
Matrix white_patches(int inputs, std::uint32_t seed) {
  Matrix patches = laplace_mixture(inputs, 600, seed).samples.cast<double>();
  patches += 0.3 * patches.cwiseAbs();
  patches.rowwise() -= patches.colwise().mean().eval();
  return nearest_orthonormal(patches) * std::sqrt(static_cast<double>(patches.rows()));
}

/// Neither orthogonal nor of unit length.
Matrix uneven_weights(int neurons, int inputs, std::uint32_t seed) {
  return random_filters(neurons, inputs, seed) + 0.5 * random_filters(neurons, inputs, seed + 100);
}

double error_against_differences(const Matrix& gradient, const Matrix& weights,
                                 const std::function<double(const Matrix&)>& value) {
  constexpr double nudge = 1e-7;
  Matrix differences = gradient;
  for (Eigen::Index i = 0; i < weights.size(); ++i) {
    Matrix up = weights;
    Matrix down = weights;
    up(i) += nudge;
    down(i) -= nudge;
    differences(i) = (value(up) - value(down)) / (2 * nudge);
  }
  return (differences - gradient).norm() / differences.norm();
}

TEST_CASE("each objective's gradient agrees with finite differences") {
  for (std::uint32_t seed = 1; seed <= 3; ++seed) {
    const Matrix patches = white_patches(6, seed);
    for (int index = 0; index < objective_count; ++index) {
      const auto objective = static_cast<Objective>(index);
      CAPTURE(index);
      Matrix weights = uneven_weights(5, 6, seed);
      // Neurons take a^2 - 1 for the centred square, which holds at unit variance.
      if (objective == Objective::squares) weights.rowwise().normalize();
      CHECK(error_against_differences(
                sparseness_gradient(objective, weights, patches), weights,
                [&](const Matrix& w) { return sparseness(objective, w, patches); }) < 1e-5);
    }
  }
}

TEST_CASE("the exp objective is as exact as the standard library's") {
  const Matrix responses = Vector::LinSpaced(10'001, -26, 26);
  const Matrix values = pointwise_values(Objective::exp, responses);
  const Matrix exact = responses.unaryExpr([](double a) { return std::exp(-a * a); });
  CHECK((values.array() / exact.array() - 1).abs().maxCoeff() < 0x1p-51);
  CHECK(pointwise_values(Objective::exp, Matrix{{1e9}})(0) < 1e-300);
}

TEST_CASE("the gradient of the printed form of squares agrees with finite differences") {
  const Matrix patches = white_patches(6, 1);
  const Matrix weights = uneven_weights(5, 6, 1);
  CHECK(error_against_differences(printed_squares_gradient(weights, patches), weights,
                                  [&](const Matrix& w) { return printed_squares(w, patches); }) <
        1e-5);
}

TEST_CASE("the penalty's gradient agrees with finite differences") {
  for (const int neurons : {3, 6, 12}) {
    const Matrix patches = white_patches(6, neurons);
    const Matrix weights = uneven_weights(neurons, 6, neurons);
    CHECK(error_against_differences(penalty_gradient(weights, 0.7), weights, [&](const Matrix& w) {
            return penalty(w, patches, 0.7);
          }) < 1e-5);
  }
}

}  // namespace
}  // namespace qcortex::host::reference
