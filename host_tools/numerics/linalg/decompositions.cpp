#include "host_tools/numerics/linalg/decompositions.hpp"

#include <Spectra/SymEigsSolver.h>
#include <Eigen/Eigenvalues>
#include <Eigen/SVD>
#include <cmath>
#include <optional>
#include "host_tools/numerics/linalg/product.hpp"
#include "host_tools/support/parallel.hpp"

namespace qcortex::host {
namespace {

/// Only the first `count` values, or nothing if the iteration fails.
std::optional<Eigenpairs> lanczos(const Eigen::MatrixXd& symmetric, Eigen::Index count) try {
  Spectra::DenseSymMatProd<double> multiplier(symmetric);
  Spectra::SymEigsSolver<decltype(multiplier)> solver(multiplier, count, 2 * count + 20);
  solver.init();
  if (solver.compute(Spectra::SortRule::LargestAlge, 20) < count) return {};
  return Eigenpairs{solver.eigenvalues(), solver.eigenvectors().transpose()};
} catch (const std::runtime_error&) {
  return {};
}

/// Every eigenvalue but those of `largest`. With these out of the way, single precision serves.
Vector other_eigenvalues(const Eigen::MatrixXd& symmetric, const Eigenpairs& largest) {
  const auto& [values, vectors] = largest;
  Matrix rest = product(vectors.transpose(), Matrix(values.asDiagonal() * vectors));
  rest -= symmetric.transpose();
  const Eigen::SelfAdjointEigenSolver<Eigen::MatrixXf> solver(rest.transpose().cast<float>(),
                                                              Eigen::EigenvaluesOnly);
  return -solver.eigenvalues().head(symmetric.rows() - values.size()).cast<double>();
}

/// Lanczos iteration may miss a copy of a repeated eigenvalue, so the values must agree with those
/// that are found without it. Nothing if they do not.
std::optional<Eigenpairs> few_eigenpairs(const Matrix& symmetric, Eigen::Index count, int threads) {
  const double scale = symmetric.cwiseAbs().maxCoeff();
  if (scale == 0) return {};
  const Eigen::MatrixXd scaled = symmetric.transpose() / scale;
  const auto largest = lanczos(scaled, std::min<Eigen::Index>(count, 4));
  if (!largest) return {};
  std::optional<Eigenpairs> found;
  Vector values(scaled.rows());
  parallel_for(2, threads, [&](std::size_t job) {
    if (job == 0) {
      values << largest->values, other_eigenvalues(scaled, *largest);
    } else {
      found = lanczos(scaled, count);
    }
  });
  const double rounding = 1e-5 * values[largest->values.size()];
  if (!found || !gram(found->vectors.transpose()).isIdentity(1e-9) ||
      !((found->values - values.head(count)).cwiseAbs().maxCoeff() <= rounding + 1e-12) ||
      values[count] > found->values[count - 1] + rounding) {
    return {};
  }
  values = values.cwiseMin(found->values[count - 1]);
  values.head(count) = found->values;
  return Eigenpairs{values * scale, std::move(found->vectors)};
}

}  // namespace

Eigenpairs symmetric_eigenpairs(const Matrix& symmetric) {
  if (symmetric.size() == 0) return {};
  const Eigen::SelfAdjointEigenSolver<Eigen::MatrixXd> solver(symmetric);
  return {solver.eigenvalues().reverse(), solver.eigenvectors().rowwise().reverse().transpose()};
}

Eigenpairs leading_eigenpairs(const Matrix& symmetric, Eigen::Index count, int threads) {
  if (symmetric.rows() > 256 && 4 * count < symmetric.rows()) {
    if (auto found = few_eigenpairs(symmetric, count, threads)) return *std::move(found);
  }
  const auto [values, vectors] = symmetric_eigenpairs(symmetric);
  return {values, vectors.topRows(count)};
}

Matrix nearest_orthonormal(const Matrix& matrix) {
  if (matrix.rows() > matrix.cols()) return nearest_orthonormal(matrix.transpose()).transpose();
  const auto [squares, axes] = symmetric_eigenpairs(gram(matrix.transpose()));
  Matrix scaled = product(axes, matrix);
  for (Eigen::Index i = 0; i < squares.size(); ++i) {
    scaled.row(i) *= squares[i] > 1e-12 * squares[0] ? std::pow(squares[i], -0.5) : 0;
  }
  return product(axes.transpose(), scaled);
}

Matrix pseudo_inverse(const Matrix& matrix, double cutoff) {
  // Rows that are nearly orthonormal, as weights are, need no decomposition to be safe.
  const Matrix overlaps = gram(matrix.transpose());
  const Matrix excess = overlaps - Matrix::Identity(matrix.rows(), matrix.rows());
  if (excess.cwiseAbs().rowwise().sum().maxCoeff() < 0.5) {
    Matrix inverse = Matrix::Identity(matrix.rows(), matrix.rows()) - excess;
    for (Matrix power = product(excess, excess); power.norm() > 1e-16;
         power = product(power, power)) {
      inverse += product(inverse, power);
    }
    return product(matrix.transpose(), inverse);
  }
  const Eigen::BDCSVD<Eigen::MatrixXd> svd(matrix, Eigen::ComputeThinU | Eigen::ComputeThinV);
  const Vector& values = svd.singularValues();
  const Vector inverses = (values.array() > cutoff * values[0]).select(values.cwiseInverse(), 0);
  return product(Matrix(svd.matrixV() * inverses.asDiagonal()), svd.matrixU().transpose());
}

}  // namespace qcortex::host
