#pragma once

#include <functional>
#include <utility>
#include <variant>

#include "host_tools/support/matrix.hpp"

// Passes over many samples, on the processor's widest vectors. No result depends on a row's
// neighbours or on the threads.

namespace qcortex::host {

template <class Scalar>
using Block = Eigen::Matrix<Scalar, Eigen::Dynamic, Eigen::Dynamic, Eigen::RowMajor>;

/// Samples in the precision in which they are stored, which saves a converted copy.
class AnyRows {
 public:
  template <class Dense>
  AnyRows(const Eigen::Map<Dense>& rows)
      : view_(Eigen::Map<const Dense>(rows.data(), rows.rows(), rows.cols())) {}

  template <class Visitor>
  auto visit(const Visitor& visitor) const {
    return std::visit(visitor, view_);
  }
  Eigen::Index rows() const {
    return visit([](const auto& all) { return all.rows(); });
  }
  Eigen::RowVectorXd row(Eigen::Index i) const {
    return visit(
        [=](const auto& all) -> Eigen::RowVectorXd { return all.row(i).template cast<double>(); });
  }

 private:
  std::variant<RowsView, MatrixView> view_;
};

/// It is not finite if a value is not.
double sum_of_squares(const AnyRows& rows);

/// What is taken off each column, and what then multiplies it.
struct Centring {
  explicit Centring(const Eigen::RowVectorXd& given)
      : Centring(given, Eigen::RowVectorXd::Ones(given.size())) {}
  Centring(Eigen::RowVectorXd given, Eigen::RowVectorXd factors)
      : mean(std::move(given)), gains(std::move(factors)) {}

  /// Fills `out` from the rows from `first` on, in double precision.
  template <class Scalar>
  void apply(const AnyRows& rows, Eigen::Index first, Eigen::Ref<Block<Scalar>> out) const;

  Eigen::RowVectorXd mean;
  Eigen::RowVectorXd gains;
};

/// Each row's squared length.
void row_powers(const Eigen::Ref<const Rows>& rows, float* powers);

/// Values too large for a float saturate, and NaN becomes zero.
template <class Scalar>
void to_finite_floats(const Eigen::Ref<const Block<Scalar>>& rows, Eigen::Ref<Rows> out);

/// Writes the rows from `first` on. Several threads may call it at once.
template <class Scalar>
using Fill = std::function<void(Eigen::Index first, Eigen::Ref<Block<Scalar>> rows)>;
template <class Scalar>
using Take = std::function<void(Eigen::Index first, const Eigen::Ref<const Block<Scalar>>& rows)>;

/// Multiplies `count` rows by `matrix`, in pieces that stay in the cache from `fill` to `take`.
template <class Scalar>
void project(Eigen::Index count, const Fill<Scalar>& fill, const Block<Scalar>& matrix,
             const Take<Scalar>& take, int threads);

}  // namespace qcortex::host
