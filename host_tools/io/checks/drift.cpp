#include "host_tools/io/checks/drift.hpp"

#include <algorithm>
#include <cmath>
#include <numeric>
#include <vector>

#include "host_tools/io/checks/rounding.hpp"
#include "host_tools/numerics/linalg/decompositions.hpp"
#include "host_tools/numerics/linalg/product.hpp"
#include "qcortex/settings.hpp"

namespace qcortex::host {
namespace {

using Eigen::ArrayXd;
using Eigen::Index;
using Row = Eigen::RowVectorXd;

// Shorter blocks follow a rougher baseline, and longer ones serve sources that are smooth.
constexpr Index blocks[] = {32, 8, 256, 2048};
constexpr Index fewest_blocks = 8;

/// Looks at three neighbouring blocks each, all through a recording. All is whitened.
struct Probes {
  Matrix levels;  ///< the mean of the middle block
  Matrix bends;   ///< the second difference of the three means
  Matrix rest;    ///< some rows of the middle block, less the line through the means
};

Probes probe(SignalSource& source, const Whitening& whitening, Index block, int threads) {
  const auto length = static_cast<Index>(source.info().rows.value_or(0));
  const Index count = std::min<Index>({1024, (1 << 16) / whitening.raw(), length / block - 2});
  const Index rows_per_probe = std::min(block, blocks[0]);
  const auto blank = [&](Index rows) { return Matrix(rows, whitening.raw()); };
  Probes probes{blank(count), blank(count), blank(count * rows_per_probe)};
  for (Index i = 0; i < count; ++i) {
    source.seek(i * (length - 3 * block) / (count - 1));
    const Row before = source.next_exact(block).colwise().mean();
    const Matrix middle = source.next_exact(block);
    const Row after = source.next_exact(block).colwise().mean();
    const Row level = middle.colwise().mean();
    probes.levels.row(i) = level - whitening.mean.transpose();
    const Row slope = (after - before) / 2;
    probes.bends.row(i) = after - 2 * level + before;
    for (Index k = 0; k < rows_per_probe; ++k) {
      const Index row = k * block / rows_per_probe;
      probes.rest.row(i * rows_per_probe + k) =
          middle.row(row) - level - ((row + 0.5) / block - 0.5) * slope;
    }
  }
  for (Matrix* rows : {&probes.levels, &probes.bends, &probes.rest}) {
    *rows = product(*rows, whitening.whitening.transpose(), threads);
  }
  return probes;
}

ArrayXd variances(const Matrix& rows) { return rows.colwise().squaredNorm() / rows.rows(); }

/// Whether the means of short blocks vary no more than those of noise, which clears most
/// recordings.
bool is_level(SignalSource& source, const Whitening& whitening) {
  const auto length = static_cast<Index>(source.info().rows.value_or(0));
  Matrix levels(std::min<Index>(256, length / blocks[0]), whitening.raw());
  for (Index i = 0; i < levels.rows(); ++i) {
    source.seek(i * length / levels.rows());
    levels.row(i) = source.next_exact(blocks[0]).colwise().mean() - whitening.mean.transpose();
  }
  levels = product(levels, whitening.whitening.transpose());
  const double of_noise = whitening.kept() * (1 + 5 / std::sqrt(levels.size())) / blocks[0];
  return variances(levels).sum() < of_noise + 0.03;
}

/// Drops the tenth of the probes that is loudest for its direction, in which the jumps of a
/// baseline or the edges of a slow wave would lie.
void keep_calm(Probes& probes, int threads) {
  const Index count = probes.levels.rows();
  const Index size = probes.rest.cols();
  const auto by_probe = [&](const Matrix& rows) {
    return MatrixView(rows.data(), count, rows.size() / count);
  };
  const auto [values, axes] = symmetric_eigenpairs(gram(probes.rest, threads));
  const Matrix sphere = values.cwiseMax(1e-14).cwiseSqrt().cwiseInverse().asDiagonal() * axes;
  const Vector powers =
      by_probe(product(probes.rest, sphere.transpose(), threads)).rowwise().squaredNorm();
  std::vector<Index> calm(count);
  std::iota(calm.begin(), calm.end(), 0);
  std::ranges::stable_sort(calm, {}, [&](Index i) { return powers[i]; });
  calm.resize(count * 9 / 10);
  for (Matrix* rows : {&probes.levels, &probes.bends, &probes.rest}) {
    const Matrix kept = by_probe(*rows)(calm, Eigen::all);
    *rows = MatrixView(kept.data(), kept.size() / size, size);
  }
}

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

enum class Drift { none, smooth, rough };

/// There is drift if more of the slow directions are drift than are slow sources.
/// `rounding` has a row for the error of each channel, whitened.
Drift drift_in(Probes probes, const Matrix& rounding, int threads) {
  keep_calm(probes, threads);
  const auto [values, axes] = symmetric_eigenpairs(gram(probes.rest, threads) / probes.rest.rows());
  const auto along_axes = [&axes = axes](const Matrix& rows) {
    return variances(product(rows, axes.transpose()));
  };
  const ArrayXd fast = values.cwiseMax(1e-14);
  const ArrayXd slow = along_axes(probes.levels);
  const ArrayXd bends = along_axes(probes.bends);
  const ArrayXd noise = along_axes(rounding) * rounding.rows();
  // If the slow part were all, `bends` would be 8 times `fast` or more.
  Eigen::ArrayX<bool> drift =
      slow > 0.05 && slow > bends && bends < 2 * fast && fast > 3 * noise + 1e-8;
  if (!drift.any()) return Drift::none;
  const Matrix sphere = fast.rsqrt().matrix().asDiagonal() * axes;
  drift = drift && holds_sources(product(probes.rest, sphere.transpose(), threads), threads);
  if (drift.count() <= (slow > 0.5 && !drift).count()) return Drift::none;
  return (slow > 0.5 && bends > 1.2 * fast).any() ? Drift::rough : Drift::smooth;
}

}  // namespace

int find_drift(SignalSource& source, const Whitening& whitening, int threads) {
  const auto length = static_cast<Index>(source.info().rows.value_or(0));
  if (length < fewest_blocks * blocks[0] || whitening.raw() > max_inputs) return 0;
  if (is_level(source, whitening)) return 0;
  const Matrix rounding =
      rounding_noise(source).cwiseSqrt().asDiagonal() * whitening.whitening.transpose();
  for (const Index block : blocks) {
    if (length < fewest_blocks * block) break;
    const Drift drift = drift_in(probe(source, whitening, block, threads), rounding, threads);
    if (drift == Drift::smooth) return static_cast<int>(block);
    if (drift == Drift::rough) return static_cast<int>(std::max<Index>(4, block / 4));
  }
  return 0;
}

}  // namespace qcortex::host
