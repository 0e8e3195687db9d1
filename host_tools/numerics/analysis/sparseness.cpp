#include "host_tools/numerics/analysis/sparseness.hpp"

#include <algorithm>
#include <limits>

#include "host_tools/numerics/analysis/synthetic.hpp"
#include "host_tools/numerics/linalg/decompositions.hpp"
#include "host_tools/numerics/linalg/product.hpp"
#include "host_tools/support/parallel.hpp"

namespace qcortex::host {
namespace {

using Eigen::Index;
using PerNeuron = Eigen::Array<double, 1, Eigen::Dynamic>;

constexpr Index block_rows = 768;  // its responses stay in the cache

/// The mean over samples of what `sum` adds up for each block of responses, whatever the threads.
template <class Sum>
Matrix mean_over_samples(const Matrix& weights, RowsView samples, int threads, Index terms,
                         Sum sum) {
  const Rows filters = weights.transpose().cast<float>();
  std::vector<Matrix> sums((samples.rows() + block_rows - 1) / block_rows);
  parallel_for(sums.size(), threads, [&](std::size_t block) {
    const Index first = static_cast<Index>(block) * block_rows;
    sums[block] = sum(
        product(samples.middleRows(first, std::min(block_rows, samples.rows() - first)), filters));
  });
  Matrix total = Matrix::Zero(terms, weights.rows());
  for (const Matrix& part : sums) total += part;
  return total / samples.rows();
}

/// Takes one logarithm for a run of factors, which fits a double for responses up to 10^9.
Matrix summed_loss(const Rows& responses) {
  constexpr Index run = 16;
  PerNeuron sum = PerNeuron::Zero(responses.cols());
  PerNeuron factors(responses.cols());
  for (Index first = 0; first < responses.rows(); first += run) {
    factors.setOnes();
    for (Index row = first; row < std::min(first + run, responses.rows()); ++row) {
      factors *= 1 + responses.row(row).array().cast<double>().square();
    }
    sum += factors.log();
  }
  return sum;
}

/// A dead neuron gets a random direction.
Matrix unit_filters(Matrix weights) {
  for (Index i = 0; i < weights.rows(); ++i) {
    if (weights.row(i).isZero(0)) weights.row(i) = random_filters(1, weights.cols(), i);
  }
  return weights.rowwise().normalized();
}

Matrix judged_filters(const Matrix& weights) {
  const Index neurons = weights.rows();
  const Index inputs = weights.cols();
  if (!weights.allFinite()) {
    return Matrix::Constant(neurons, inputs, std::numeric_limits<double>::quiet_NaN());
  }
  if (neurons > inputs) return unit_filters(weights);
  Matrix filters = nearest_orthonormal(weights);
  // The squared length counts the directions. A nudge fills the gaps and barely turns the rest.
  for (int seed = 0; seed < 8 && filters.squaredNorm() < neurons - 0.5; ++seed) {
    filters = nearest_orthonormal(filters + 0.01 * random_filters(neurons, inputs, seed));
  }
  return filters;
}

}  // namespace

double cauchy_loss(const Matrix& weights, RowsView samples, int threads) {
  return mean_over_samples(judged_filters(weights), samples, threads, 1, summed_loss).mean();
}

double chance_loss(RowsView samples) {
  return cauchy_loss(random_filters(samples.cols(), samples.cols()), samples);
}

Cumulants cumulants(const Eigen::ArrayXXd& means) {
  const auto mean = means.col(0);
  const Eigen::ArrayXd variance = means.col(1) - mean.square();
  const Eigen::ArrayXd third = means.col(2) - 3 * mean * variance - mean.cube();
  const Eigen::ArrayXd fourth =
      means.col(3) - 4 * mean * third - 6 * mean.square() * variance - mean.square().square();
  return {variance, third / (variance * variance.sqrt()), fourth / variance.square() - 3};
}

Eigen::ArrayXXd power_sums(RowsView rows, const Eigen::ArrayXd& origin) {
  Eigen::ArrayXXd sums = Eigen::ArrayXXd::Zero(rows.cols(), 4);
  const Eigen::ArrayXXd values = rows.transpose().cast<double>().array().colwise() - origin;
  for (const auto value : values.colwise()) {
    sums.col(0) += value;
    sums.col(1) += value.square();
    sums.col(2) += value.cube();
    sums.col(3) += value.square().square();
  }
  return sums;
}

Sparseness neuron_sparseness(const Matrix& weights, RowsView samples, int threads) {
  const Eigen::ArrayXd zero = Eigen::ArrayXd::Zero(weights.rows());
  const auto powers_and_loss = [&](const Rows& responses) {
    Matrix sums(5, responses.cols());
    sums << power_sums(view(responses), zero).transpose(), summed_loss(responses);
    return sums;
  };
  const Matrix means =
      mean_over_samples(unit_filters(weights), samples, threads, 5, powers_and_loss);
  return {cumulants(means.topRows(4).transpose()), means.row(4)};
}

}  // namespace qcortex::host
