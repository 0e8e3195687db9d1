#include "host_tools/numerics/analysis/gabor.hpp"

#include <doctest/doctest.h>

#include <cmath>
#include <numbers>

#include "host_tools/numerics/analysis/synthetic.hpp"
#include "qcortex/random.hpp"

using namespace qcortex::host;
using doctest::Approx;

namespace {

constexpr double degree = std::numbers::pi / 180;

Matrix picture(const Gabor& g, int side) {
  Matrix field(1, side * side);
  const double cosine = std::cos(g.orientation * degree);
  const double sine = std::sin(g.orientation * degree);
  for (int y = 0; y < side; ++y) {
    for (int x = 0; x < side; ++x) {
      const double u = (x - g.x) * cosine + (y - g.y) * sine;
      const double v = (y - g.y) * cosine - (x - g.x) * sine;
      field(0, y * side + x) =
          g.amplitude * std::exp(-(std::pow(u / g.across, 2) + std::pow(v / g.along, 2)) / 2) *
          std::cos((360 * g.frequency * u + g.phase) * degree);
    }
  }
  return field;
}

}  // namespace

TEST_CASE("random Gabors are recovered from noise") {
  for (int seed = 0; seed < 60; ++seed) {
    CAPTURE(seed);
    const auto draw = [random = qcortex::Random(seed)](int label, double low, double high) {
      return low + (high - low) * random.at(label) * 0x1p-32;
    };
    const int side = 20 + seed % 11;
    const Gabor truth{draw(0, 3, side - 4), draw(1, 3, side - 4),
                      draw(2, 3, 177),      draw(3, 0.12, 0.35),
                      draw(4, 2, 4),        draw(5, 2, 7),
                      draw(6, -180, 180),   std::pow(10, draw(7, -6, 6))};
    const Matrix clean = picture(truth, side);
    const Matrix noise = 0.1 * clean.norm() * random_filters(1, side * side, seed);
    const Gabor fit = fit_gabors(clean + noise, side)[0];
    CHECK(fit.r_squared == Approx(0.99).epsilon(0.002));
    CHECK(std::abs(fit.orientation - truth.orientation) < 2);
    CHECK(std::abs(fit.frequency - truth.frequency) < 0.01);
    CHECK((picture(fit, side) - clean).norm() < 0.04 * clean.norm());
  }
}

TEST_CASE("noise, flat and non-finite fields are not Gabors") {
  Matrix fields = random_filters(12, 256);
  fields.row(0).setZero();
  fields.row(1).setOnes();
  fields(2, 5) = NAN;
  const auto fits = fit_gabors(fields, 16, 2);
  CHECK(gabor_share(fits) == 0);
  for (int i = 0; i < 12; ++i) CHECK((fits[i].r_squared == 0) == (i < 3));
  CHECK(gabor_share({{.r_squared = 0.7}, {.r_squared = 0.69}}) == 0.5);
}

TEST_CASE("the smallest patches can be fitted") {
  for (const int side : {1, 2, 3}) {
    for (const Gabor& fit : fit_gabors(random_filters(5, side * side), side)) {
      CHECK(std::isfinite(fit.r_squared));
    }
  }
}

TEST_CASE("an envelope of 0.562 wavelengths passes one octave") {
  CHECK(Gabor{.frequency = 0.1, .across = 5.622}.bandwidth() == Approx(1).epsilon(0.003));
  CHECK(std::isnan(Gabor{.frequency = 0.1, .across = 1}.bandwidth()));
}

TEST_CASE("an edge is tuned as the derivative of a Gaussian, whatever its slow carrier") {
  const Gabor edge{.frequency = 0.002, .across = 2, .phase = 90};
  CHECK(edge.peak_frequency() * 2 * std::numbers::pi * edge.across == Approx(1).epsilon(0.003));
  CHECK(edge.bandwidth() == Approx(2.59).epsilon(0.003));
}
