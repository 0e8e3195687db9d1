#include "host_tools/numerics/reference/descent.hpp"

#include <doctest/doctest.h>

namespace qcortex::host::reference {
namespace {

/// How far from the top of a bowl with these curvatures 60 steps end.
double distance_left(const Matrix& curvatures, double growth) {
  ScaledDescent descent(growth);
  Matrix weights = Matrix::Ones(1, curvatures.cols());
  for (int i = 0; i < 60; ++i) descent.step(weights, -curvatures.cwiseProduct(weights));
  return weights.norm();
}

TEST_CASE("scaled descent finds a stable scale, and only growth hurries it over a shallow slope") {
  CHECK(distance_left(Matrix{{30, 10}}, 1) < 1e-3);
  CHECK(distance_left(Matrix{{0.002, 0.001}}, 1) > 1);
  CHECK(distance_left(Matrix{{0.002, 0.001}}, 1.2) < 1e-3);
}

}  // namespace
}  // namespace qcortex::host::reference
