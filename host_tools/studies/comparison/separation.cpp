#include "host_tools/studies/comparison/separation.hpp"

#include <algorithm>
#include <cmath>
#include <numeric>

#include "host_tools/numerics/analysis/similarity.hpp"
#include "host_tools/numerics/linalg/decompositions.hpp"
#include "host_tools/numerics/linalg/product.hpp"
#include "qcortex/random.hpp"

namespace qcortex::host {
namespace {

using Eigen::Index;

/// Stretches are long, since neighbouring rows are alike.
Rows random_half(RowsView rows, std::uint32_t seed) {
  std::vector<Index> stretches(std::min<Index>(rows.rows(), 64));
  std::iota(stretches.begin(), stretches.end(), 0);
  std::ranges::sort(stretches, {}, [&](Index stretch) { return Random(seed).at(stretch); });
  const Index length = rows.rows() / std::ssize(stretches);
  const Index count = std::ssize(stretches) / 2;
  Rows half(count * length, rows.cols());
  for (Index i = 0; i < count; ++i) {
    half.middleRows(i * length, length) = rows.middleRows(stretches[i] * length, length);
  }
  return half;
}

/// The symmetric matrix that makes `rows` white.
Matrix whitening_of(const Rows& rows) {
  const Eigenpairs pairs =
      symmetric_eigenpairs(gram(rows).cast<double>() / static_cast<double>(rows.rows()));
  const Matrix scaled =
      pairs.values.cwiseMax(1e-6).array().rsqrt().matrix().asDiagonal() * pairs.vectors;
  return product(pairs.vectors.transpose(), scaled);
}

}  // namespace

Matrix learn_from_half(const Design& design, const Experiment& experiment, const Learn& learn) {
  const Rows half = random_half(experiment.training, design.settings.seed);
  const Matrix whitening = whitening_of(half);
  const Rows white = product(half, Rows(whitening.cast<float>()));
  return product(learn_weights(design, experiment, view(white), learn), whitening);
}

SeparationScale::SeparationScale(Matrix sources, const std::vector<Run>& peers,
                                 const std::vector<Run>& halves)
    : sources_(std::move(sources)), uncertainty_(crosstalk(halves)) {
  constexpr double most_uncertainty = 0.1;
  for (Index source = 0; source < uncertainty_.size(); ++source) {
    if (uncertainty_[source] < most_uncertainty) steady_.push_back(source);
  }
  peer_decibels_ = decibels(peers);
}

Vector SeparationScale::crosstalk(const std::vector<Run>& runs) const {
  Vector sum = Vector::Zero(sources_.rows());
  for (const Run& run : runs) {
    sum.array() +=
        match_neurons(sources_, run.model.weights).cosine.array().max(1e-3).square().inverse() - 1;
  }
  return sum / static_cast<double>(runs.size());
}

double SeparationScale::decibels(const std::vector<Run>& runs) const {
  const Vector total = uncertainty_ + crosstalk(runs);
  double sum = 0;
  for (const Index source : steady_) sum -= 10 * std::log10(std::max(total[source], 1e-12));
  return sum / static_cast<double>(steady_.size());
}

}  // namespace qcortex::host
