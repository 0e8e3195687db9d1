#include "host_tools/numerics/pca/pca.hpp"

#include <algorithm>
#include <numeric>
#include <optional>
#include <vector>

#include "host_tools/numerics/linalg/decompositions.hpp"
#include "host_tools/numerics/linalg/product.hpp"

namespace qcortex::host {
namespace {

using Eigen::Index;

/// Components, one to a row of each matrix, largest first.
struct Components {
  Vector variances;  ///< of all, even those without a row
  Matrix analysis;
  Matrix synthesis;
};

bool stands_out(double variance, const Vector& direction, const Vector& noise) {
  return variance > 3 * direction.cwiseAbs2().dot(noise);
}

/// The eigenvectors of the covariance, unless some are too faint for that to be accurate.
std::optional<Components> direct_components(const Moments& moments, Index count, int threads) {
  const auto [values, vectors] = leading_eigenpairs(moments.covariance, count, threads);
  for (Index i = 0; i < count; ++i) {
    if (values[i] <= 1e-9 * values[0] || !stands_out(values[i], vectors.row(i), moments.noise)) {
      return {};
    }
  }
  const Vector deviations = values.head(count).cwiseSqrt();
  return Components{values.cwiseMax(0), deviations.cwiseInverse().asDiagonal() * vectors,
                    deviations.asDiagonal() * vectors};
}

/// Finds the real dimensions in the correlations, where a channel's units do not matter, and
/// whitens there. The rotation onto principal axes that follows cannot spoil the whiteness.
Components careful_components(Moments moments) {
  const Vector variances = moments.covariance.diagonal();
  const Vector scales =
      (variances.array() > 3 * moments.noise.array()).select(variances.cwiseSqrt(), 0);
  const Vector inverse_scales = (scales.array() > 0).select(scales.cwiseInverse(), 0);
  moments.covariance =
      inverse_scales.asDiagonal() * moments.covariance * inverse_scales.asDiagonal();
  const Vector noise = moments.noise.cwiseProduct(inverse_scales.cwiseAbs2()).cwiseMax(1e-11);

  const auto [values, vectors] = symmetric_eigenpairs(moments.covariance);
  std::vector<Index> real;
  for (Index i = 0; i < values.size(); ++i) {
    if (stands_out(values[i], vectors.row(i), noise)) real.push_back(i);
  }
  const Vector deviations = values(real).cwiseSqrt();
  const Matrix axes = vectors(real, Eigen::all);
  const Matrix analysis =
      deviations.cwiseInverse().asDiagonal() * axes * inverse_scales.asDiagonal();
  Matrix synthesis = deviations.asDiagonal() * axes * scales.asDiagonal();

  const Matrix rotation = symmetric_eigenpairs(gram(synthesis.transpose())).vectors;
  synthesis = product(rotation, synthesis);
  const Vector found = synthesis.rowwise().squaredNorm();
  std::vector<Index> order(real.size());
  std::iota(order.begin(), order.end(), 0);
  std::ranges::stable_sort(order, [&](Index a, Index b) { return found[a] > found[b]; });

  Components components{Vector::Zero(values.size()), product(rotation, analysis)(order, Eigen::all),
                        synthesis(order, Eigen::all)};
  components.variances.head(found.size()) = found(order);
  return components;
}

/// Makes each row's largest element positive. Of several that tie, the first counts.
void fix_signs(Whitening& result) {
  for (Index i = 0; i < result.kept(); ++i) {
    auto row = result.whitening.row(i);
    const double large = (1 - 1e-6) * row.cwiseAbs().maxCoeff();
    if (*std::find_if(row.begin(), row.end(),
                      [&](double value) { return std::abs(value) >= large; }) < 0) {
      row *= -1;
      result.dewhitening.col(i) *= -1;
    }
  }
}

}  // namespace

Whitening principal_components(Moments moments, const Vector& window, int drop, int components,
                               int threads) {
  Whitening result;
  result.mean = moments.mean;
  result.samples = moments.count;
  moments.covariance = window.asDiagonal() * moments.covariance * window.asDiagonal();
  moments.noise = moments.noise.cwiseProduct(window.cwiseAbs2());

  auto found = direct_components(moments, drop + components, threads);
  if (!found) found = careful_components(std::move(moments));
  result.dropped = static_cast<int>(std::min<Index>(drop, found->analysis.rows()));
  const Index kept = std::min<Index>(components, found->analysis.rows() - result.dropped);
  result.eigenvalues = found->variances;
  result.whitening = found->analysis.middleRows(result.dropped, kept) * window.asDiagonal();
  result.dewhitening = window.cwiseInverse().asDiagonal() *
                       found->synthesis.middleRows(result.dropped, kept).transpose();
  fix_signs(result);
  return result;
}

void keep_axes_if_nearly_white(Whitening& whitening) {
  const Vector& variances = whitening.eigenvalues;
  if (whitening.kept() < whitening.raw() || variances.maxCoeff() > 4 ||
      variances.minCoeff() < 0.25) {
    return;
  }
  const Matrix axes = whitening.whitening.rowwise().normalized();
  whitening.whitening = product(axes.transpose(), whitening.whitening);
  whitening.dewhitening = product(whitening.dewhitening, axes);
}

}  // namespace qcortex::host
