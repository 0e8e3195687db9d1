#include "host_tools/io/checks/drift.hpp"

#include <algorithm>
#include <cmath>
#include <utility>

#include "host_tools/numerics/linalg/decompositions.hpp"
#include "host_tools/numerics/linalg/product.hpp"

namespace qcortex::host {
namespace {

using Eigen::ArrayXd;
using Eigen::Index;

constexpr Index blocks[] = {32, 256, 2048};  // the longer ones serve sources that are smooth
constexpr Index fewest_pairs = 4;

/// Pairs of neighbouring blocks from all through a recording, whitened.
struct Pairs {
  Matrix levels;  ///< the mean of each block
  Matrix rest;    ///< its rows less that mean, if asked for
};

Pairs read_pairs(SignalSource& source, const Whitening& whitening, Index block, Index most,
                 bool with_rest, int threads) {
  const auto length = static_cast<Index>(source.info().rows.value_or(0));
  const Index count = std::min(most, length / (2 * block));
  const Index kept = with_rest ? blocks[0] : 0;  // rows of each block
  Matrix levels(2 * count, whitening.raw());
  Matrix rest(2 * count * kept, whitening.raw());
  for (Index i = 0; i < levels.rows(); ++i) {
    if (i % 2 == 0) source.seek(i / 2 * length / count);
    const MatrixView rows = source.next_exact(block);
    levels.row(i) = rows.colwise().mean();
    for (Index k = 0; k < kept; ++k) {
      rest.row(i * kept + k) = rows.row(k * rows.rows() / kept) - levels.row(i);
    }
  }
  levels.rowwise() -= whitening.mean.transpose();
  const auto to_white = whitening.whitening.transpose();
  return {product(levels, to_white, threads), product(rest, to_white, threads)};
}

ArrayXd variances(const Matrix& rows) { return rows.colwise().squaredNorm() / rows.rows(); }

/// Whether each column of white `rows` holds sources that are not Gaussian. However many are mixed
/// in it, its row of the matrix of fourth cumulants is as long as their typical kurtosis.
Eigen::ArrayX<bool> holds_sources(Matrix rows, int threads) {
  const auto count = static_cast<double>(rows.rows());
  const auto size = static_cast<double>(rows.cols());
  const ArrayXd untamed = rows.rowwise().squaredNorm().array() + 1e-30;
  const ArrayXd powers = untamed.min(2 * size + 30);
  rows.array().colwise() *= (powers / untamed).sqrt();
  const Matrix covariance = gram(rows, threads) / count;
  const Matrix weighted = rows.array().colwise() * (powers - powers.mean());
  const Matrix cumulants = product(weighted.transpose(), rows, threads) / count -
                           2 * product(covariance, covariance, threads);
  const ArrayXd by_chance = variances(weighted.array().colwise() * powers.sqrt()) / count;
  return cumulants.rowwise().squaredNorm().array() > 0.25 + by_chance * (1 + 4 / std::sqrt(size));
}

/// Whether more of the slow directions are drift than are slow sources.
bool drifts(const Pairs& pairs, int threads) {
  const auto [values, axes] = symmetric_eigenpairs(gram(pairs.rest, threads) / pairs.rest.rows());
  const Matrix levels = product(pairs.levels, axes.transpose());
  const ArrayXd fast = values.cwiseMax(1e-14);
  const ArrayXd slow = variances(levels);
  const ArrayXd steps = variances(levels(Eigen::seq(1, Eigen::last, 2), Eigen::all) -
                                  levels(Eigen::seq(0, Eigen::last, 2), Eigen::all));
  // If the slow part were all, its steps from block to block would be 4 to 12 times `fast`.
  Eigen::ArrayX<bool> drift = slow > 0.05 && slow > 2 * steps && steps < fast;
  if (!drift.any()) return false;
  const Matrix sphere = fast.rsqrt().matrix().asDiagonal() * axes;
  drift = drift && holds_sources(product(pairs.rest, sphere.transpose(), threads), threads);
  return drift.count() > (slow > 0.5 && !drift).count();
}

}  // namespace

int find_drift(SignalSource& source, const Whitening& whitening, int threads) {
  const auto length = static_cast<Index>(source.info().rows.value_or(0));
  if (length < 2 * fewest_pairs * blocks[0]) return 0;
  // Most recordings are cleared by a look at the levels, which vary no more than means of noise.
  const Matrix levels = read_pairs(source, whitening, blocks[0], 128, false, threads).levels;
  const double of_noise = whitening.kept() * (1 + 5 / std::sqrt(levels.size())) / blocks[0];
  if (variances(levels).sum() < of_noise + 0.03) return 0;

  const Index most = std::min<Index>(512, (1 << 15) / whitening.raw());
  for (const Index block : blocks) {
    if (length < 2 * fewest_pairs * block || most * blocks[0] < 2 * whitening.kept()) break;
    if (drifts(read_pairs(source, whitening, block, most, true, threads), threads)) {
      return static_cast<int>(block);
    }
  }
  return 0;
}

}  // namespace qcortex::host
