#pragma once

#include "host_tools/support/matrix.hpp"

namespace qcortex::host {

/// A symmetric matrix, with elements of at most 1, as Q T Q' by Householder reflections. Unlike
/// Eigen's, this reduction uses wide vectors, and it can find a few eigenvectors without the rest.
class Tridiagonal {
 public:
  explicit Tridiagonal(Matrix symmetric);

  const Vector& diagonal() const { return diagonal_; }
  const Vector& off_diagonal() const { return off_diagonal_; }

  /// Orthonormal eigenvectors of T for its leading eigenvalues, largest first, one to a row.
  Matrix eigenvectors(const Vector& values) const;

  /// Multiplies each row by Q, which turns eigenvectors of T into those of the symmetric matrix.
  void to_original_axes(Matrix& vectors, int threads) const;

 private:
  Matrix reflections_;  ///< row i starts with the i elements of u, for the reflection I - u u'
  Vector diagonal_;
  Vector off_diagonal_;
};

}  // namespace qcortex::host
