#pragma once

#include <Eigen/Core>

namespace qcortex::host {

/// Samples, one to a row.
using Rows = Eigen::Matrix<float, Eigen::Dynamic, Eigen::Dynamic, Eigen::RowMajor>;
using RowsView = Eigen::Map<const Rows>;

/// Weights, filters and statistics. Row-major, as NumPy and the core store them.
using Matrix = Eigen::Matrix<double, Eigen::Dynamic, Eigen::Dynamic, Eigen::RowMajor>;
using MatrixView = Eigen::Map<const Matrix>;
using Vector = Eigen::VectorXd;

inline RowsView view(const Rows& rows) { return {rows.data(), rows.rows(), rows.cols()}; }

}  // namespace qcortex::host
