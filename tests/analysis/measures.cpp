#include <doctest/doctest.h>

#include <algorithm>
#include <cmath>
#include <numeric>

#include "host_tools/numerics/analysis/similarity.hpp"
#include "host_tools/numerics/analysis/sparseness.hpp"
#include "host_tools/numerics/analysis/synthetic.hpp"
#include "host_tools/numerics/linalg/product.hpp"
#include "host_tools/support/error.hpp"

using namespace qcortex::host;
using doctest::Approx;

TEST_CASE("sparseness follows its definitions, on any number of threads") {
  for (const int seed : {1, 2, 3}) {
    Rows samples = laplace_mixture(4 + seed, 1000 * seed + 7, seed).samples;
    samples.array() += 0.5F;
    samples(3, 0) = 1000;
    const Matrix weights = random_filters(4, 4 + seed, seed);
    const Matrix responses = product(Matrix(samples.cast<double>()), weights.transpose());
    const Sparseness measured = neuron_sparseness(3 * weights, view(samples));
    for (int i = 0; i < 4; ++i) {
      const Eigen::ArrayXd a = responses.col(i);
      const Eigen::ArrayXd z = (a - a.mean()) / std::sqrt((a - a.mean()).square().mean());
      CHECK(measured.loss[i] == Approx(a.square().log1p().mean()));
      CHECK(measured.skewness[i] == Approx(z.cube().mean()));
      CHECK(measured.excess_kurtosis[i] == Approx(z.square().square().mean() - 3));
    }
    CHECK(cauchy_loss(weights, view(samples)) == Approx(measured.loss.mean()));
    CHECK(cauchy_loss(weights, view(samples), 3) == cauchy_loss(weights, view(samples)));
  }
}

TEST_CASE("a mixture is white and its answer recovers Laplace sources") {
  const auto [samples, unmixing] = laplace_mixture(8, 40000, 0);
  CHECK((gram(samples) / 40000).isIdentity(0.05F));
  CHECK(neuron_sparseness(unmixing, view(samples)).excess_kurtosis.mean() ==
        Approx(3).epsilon(0.05));
  CHECK(laplace_mixture(8, 10, 0).samples == samples.topRows(10));
  CHECK(amari_index(random_filters(8, 8, 0), unmixing) > 0.2);
  CHECK(amari_index(laplace_mixture(8, 1, 1).unmixing, unmixing) > 0.2);
}

TEST_CASE("dead, repeated and diverged neurons never look sparse") {
  const auto [samples, unmixing] = laplace_mixture(16, 5000, 4);
  const double chance = chance_loss(view(samples));
  const double best = cauchy_loss(unmixing, view(samples));
  const auto score = [&, held_out = view(samples)](const Matrix& weights) {
    return quality(cauchy_loss(weights, held_out), chance, best);
  };
  CHECK(best < chance);
  CHECK(score(1e-3 * unmixing) == Approx(1));
  CHECK(std::abs(score(Matrix::Zero(16, 16))) < 0.2);
  CHECK(std::abs(score(Matrix::Zero(32, 16))) < 0.2);
  CHECK(score(unmixing.row(0).replicate(16, 1)) < 0.3);
  CHECK(std::isnan(score(Matrix::Constant(16, 16, NAN))));
}

TEST_CASE("correlation and the Amari index have their known values") {
  const Matrix leaning{{2, 0}, {-3, 4}};
  const Matrix axes = Matrix::Identity(2, 2);
  CHECK(largest_correlation(leaning) == Approx(0.6));
  CHECK(largest_correlation(random_filters(9, 12)) < 1e-9);
  CHECK(amari_index(leaning, axes) == Approx((0.75 + 0.6) / 4));
  CHECK(amari_index(Matrix{{0, -5}, {2, 0}}, axes) == 0);
  CHECK(amari_index(Matrix::Zero(2, 2), axes) == 1);
}

TEST_CASE("matching undoes order and sign") {
  const Matrix first = random_filters(20, 20);
  Matrix second = first.colwise().reverse();
  second.topRows(7) *= -1;
  const Matching matching = match_neurons(first, second);
  CHECK(matching.aligned == first);
  CHECK(matching.median_cosine() == Approx(1));
  CHECK_THROWS_AS(match_neurons(first, random_filters(19, 20)), Error);
  CHECK_THROWS_AS(match_neurons(first, random_filters(20, 21)), Error);
}

TEST_CASE("no pairing beats the matching") {
  for (int seed = 0; seed < 60; ++seed) {
    const Matrix first = random_filters(4 + seed % 3, 3, seed);
    const Matrix second = random_filters(6, 3, 100 + seed);
    const Matrix cosines = product(first, second.transpose());
    std::vector<int> order(6);
    std::iota(order.begin(), order.end(), 0);
    double best = 0;
    do {
      double sum = 0;
      for (int row = 0; row < first.rows(); ++row) sum += std::abs(cosines(row, order[row]));
      best = std::max(best, sum);
    } while (std::next_permutation(order.begin(), order.end()));
    CHECK(match_neurons(first, second).cosine.sum() == Approx(best));
  }
}
