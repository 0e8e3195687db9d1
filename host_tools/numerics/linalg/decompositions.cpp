#include "host_tools/numerics/linalg/decompositions.hpp"

#include <Eigen/Eigenvalues>
#include <cmath>

#include "host_tools/numerics/linalg/product.hpp"
#include "host_tools/numerics/linalg/tridiagonal.hpp"

namespace qcortex::host {
namespace {

/// (M M')^power M, for a matrix no taller than it is wide.
Matrix scale_singular_values(const Matrix& wide, double power, double cutoff) {
  const auto [squares, axes] = symmetric_eigenpairs(gram(wide.transpose()));
  Matrix scaled = product(axes, wide);
  for (Eigen::Index i = 0; i < squares.size(); ++i) {
    scaled.row(i) *= squares[i] > cutoff * cutoff * squares[0] ? std::pow(squares[i], power) : 0;
  }
  return product(axes.transpose(), scaled);
}

Matrix scale_singular_values_of_any(const Matrix& matrix, double power, double cutoff) {
  if (matrix.rows() <= matrix.cols()) return scale_singular_values(matrix, power, cutoff);
  return scale_singular_values(matrix.transpose(), power, cutoff).transpose();
}

/// Inverse iteration is the faster way to few or long vectors; QR suits clustered eigenvalues.
Eigenpairs eigenpairs(const Matrix& symmetric, Eigen::Index count, bool iterate, int threads) {
  const Eigen::Index size = symmetric.rows();
  const double scale = size == 0 ? 0 : symmetric.cwiseAbs().maxCoeff();
  if (scale == 0) return {Vector::Zero(size), Matrix::Identity(count, size)};

  const Tridiagonal reduced(symmetric / scale);
  Eigen::SelfAdjointEigenSolver<Eigen::MatrixXd> solver;
  solver.computeFromTridiagonal(reduced.diagonal(), reduced.off_diagonal(),
                                iterate ? Eigen::EigenvaluesOnly : Eigen::ComputeEigenvectors);
  const Vector values = solver.eigenvalues().reverse();
  Matrix vectors;
  if (iterate) {
    vectors = reduced.eigenvectors(values.head(count));
  } else {
    vectors = solver.eigenvectors().rightCols(count).rowwise().reverse().transpose();
  }
  reduced.to_original_axes(vectors, threads);
  return {values * scale, std::move(vectors)};
}

}  // namespace

Eigenpairs symmetric_eigenpairs(const Matrix& symmetric) {
  return eigenpairs(symmetric, symmetric.rows(), false, 1);
}

Eigenpairs leading_eigenpairs(const Matrix& symmetric, Eigen::Index count, int threads) {
  return eigenpairs(symmetric, count, 3 * count < symmetric.rows() || symmetric.rows() > 256,
                    threads);
}

Matrix nearest_orthonormal(const Matrix& matrix) {
  return scale_singular_values_of_any(matrix, -0.5, 1e-6);
}

Matrix pseudo_inverse(const Matrix& matrix, double cutoff) {
  return scale_singular_values_of_any(matrix, -1, cutoff).transpose();
}

}  // namespace qcortex::host
