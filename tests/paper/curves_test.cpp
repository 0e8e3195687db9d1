#include <doctest/doctest.h>

#include <array>
#include <cmath>
#include <numbers>

#include "host_tools/numerics/analysis/synthetic.hpp"
#include "host_tools/numerics/reference/objectives.hpp"
#include "host_tools/studies/paper/coefficients.hpp"

namespace qcortex::host::paper {
namespace {

using doctest::Approx;

constexpr std::array pointwise{Objective::cauchy, Objective::abs, Objective::exp,
                               Objective::skewness, Objective::kurtosis};

Distribution distribution(Objective objective, const Matrix& first, const Matrix& learned,
                          const Rows& patches) {
  const Curve before = density_of(coefficients_of(first, view(patches)), all_coefficients);
  return measure_distribution(objective, learned, coefficients_of(learned, view(patches)), before,
                              all_coefficients);
}

TEST_CASE("curves pass over the values that are missing") {
  using Values = Eigen::ArrayXd;
  const Curve curve{Values{{-2, -1, 0, 1, 2}}, Values{{NAN, 2, 4, 10, 6}}};
  CHECK(curve.scaled().at(2) == 0.5);
  CHECK(curve.aligned().at(-2) == -8);
  CHECK(curve.beyond(1).least() == 6);
  CHECK(curve.correlation(curve.scaled(5, 3)) == Approx(-1));
  CHECK(curve.largest_gap({Values{{-2, 0, 0.5, 2}}, Values{{0, 1, 99, 7}}}) == 3);
  CHECK(std::isnan(curve.correlation(curve.above(0))));
}

TEST_CASE("each drive table sums to its objective") {
  for (const Objective objective : pointwise) {
    CAPTURE(definition(objective).name);
    const Curve exact = objective_curve(objective, all_coefficients).scaled();
    CHECK(exact.largest_gap(objective_curve_from_table(objective, all_coefficients).scaled()) <
          0.01);
  }
}

TEST_CASE("d(a) is the log ratio of two densities") {
  const auto [samples, unmixing] = laplace_mixture(4, 100'000, 1);
  const Curve change = distribution(Objective::abs, unmixing, unmixing / 2, samples).change;
  CHECK(change.at(1) == Approx(std::numbers::ln2 - std::numbers::sqrt2).epsilon(0.03));
  CHECK(std::isnan(change.at(8)));
}

TEST_CASE("the effective objective is what one more coefficient adds") {
  constexpr int count = 200'000;
  const Rows samples = laplace_mixture(1, count, 2).samples.cwiseAbs();
  const Matrix weight{{0.8}};
  for (const Objective objective : pointwise) {
    CAPTURE(definition(objective).name);
    const auto whole_with = [&](double a) {
      Matrix patches(count + 1, 1);
      patches << samples.cast<double>(), a / weight(0);
      return count * (reference::sparseness(objective, weight, patches) +
                      reference::penalty(weight, patches, 1));
    };
    const Curve effective = distribution(objective, weight, weight, samples).effective;
    CHECK(effective.at(4) - effective.at(0) == Approx(whole_with(4) - whole_with(0)).epsilon(0.05));
  }
}

}  // namespace
}  // namespace qcortex::host::paper
