#pragma once

#include "host_tools/support/matrix.hpp"

namespace qcortex::host {

struct Eigenpairs {
  Vector values;   ///< all of them, largest first
  Matrix vectors;  ///< of unit length, one to a row, in the order of `values`
};

Eigenpairs symmetric_eigenpairs(const Matrix& symmetric);

/// Every eigenvalue, but only the first `count` vectors: much faster when they are few of many. The
/// other values may then have only single precision.
Eigenpairs leading_eigenpairs(const Matrix& symmetric, Eigen::Index count, int threads = 1);

/// U V' of the singular value decomposition: the nearest matrix with orthonormal rows, or with
/// orthonormal columns if it has more rows than columns. Directions that `matrix` lacks stay zero.
Matrix nearest_orthonormal(const Matrix& matrix);

/// The Moore-Penrose inverse. Singular values under `cutoff` times the largest count as zero.
Matrix pseudo_inverse(const Matrix& matrix, double cutoff = 1e-6);

}  // namespace qcortex::host
