#include "host_tools/numerics/reference/objectives.hpp"

#include <algorithm>
#include <array>
#include <stdexcept>

#include "host_tools/numerics/linalg/product.hpp"

namespace qcortex::host::reference {
namespace {

using Values = Eigen::Array<double, Eigen::Dynamic, Eigen::Dynamic, Eigen::RowMajor>;
using Responses = Eigen::ArrayWrapper<const Matrix>;

struct Pointwise {
  Objective objective;
  Values (*value)(const Responses& a);
  Values (*drive)(const Responses& a);
  double gain;  ///< the derivative of the value is gain x drive
  int moment;   ///< the power of the standard deviation that divides the value
};

constexpr std::array pointwise{
    Pointwise{Objective::cauchy, [](const Responses& a) -> Values { return -a.square().log1p(); },
              [](const Responses& a) -> Values { return -2 * a / (1 + a.square()); }, 1, 0},
    Pointwise{Objective::abs, [](const Responses& a) -> Values { return -a.abs(); },
              [](const Responses& a) -> Values { return -a.sign(); }, 1, 0},
    Pointwise{Objective::exp, [](const Responses& a) -> Values { return (-a.square()).exp(); },
              [](const Responses& a) -> Values { return -2 * a * (-a.square()).exp(); }, 1, 0},
    Pointwise{Objective::skewness, [](const Responses& a) -> Values { return 0.1 * a.cube(); },
              [](const Responses& a) -> Values { return a.square(); }, 0.3, 3},
    Pointwise{Objective::kurtosis,
              [](const Responses& a) -> Values { return 0.1 * a.square().square(); },
              [](const Responses& a) -> Values { return a.cube(); }, 0.4, 4},
};

const Pointwise& pointwise_for(Objective objective) {
  const auto* found = std::ranges::find(pointwise, objective, &Pointwise::objective);
  if (found == pointwise.end()) throw std::logic_error("the reference lacks this objective");
  return *found;
}

Matrix off_diagonal(Matrix square) {
  square.diagonal().setZero();
  return square;
}

Vector deviations(const Matrix& columns) {
  return columns.colwise().norm().transpose() / std::sqrt(static_cast<double>(columns.rows()));
}

Matrix centred(Matrix columns) {
  columns.rowwise() -= columns.colwise().mean().eval();
  return columns;
}

/// The sum of the squared correlation coefficients of all ordered pairs of columns.
double squared_correlations(const Matrix& columns) {
  const Matrix products = gram(centred(columns));
  const Vector inverse = products.diagonal().cwiseSqrt().cwiseInverse();
  return off_diagonal(inverse.asDiagonal() * products * inverse.asDiagonal()).squaredNorm();
}

Vector lengths_of(const Matrix& weights) { return weights.rowwise().norm().cwiseMax(1e-12); }

}  // namespace

Matrix pointwise_values(Objective objective, const Matrix& responses) {
  return pointwise_for(objective).value(responses.array());
}

double sparseness(Objective objective, const Matrix& weights, const Matrix& patches) {
  const Matrix responses = product(patches, weights.transpose());
  if (objective == Objective::squares) return -squared_correlations(excess_squares(responses));
  const Vector means = pointwise_values(objective, responses).colwise().mean();
  return (means.array() / deviations(responses).array().pow(pointwise_for(objective).moment)).sum();
}

double penalty(const Matrix& weights, const Matrix& patches, double lambda) {
  const Matrix responses = product(patches, weights.transpose());
  return -lambda * squared_correlations(responses) -
         (1 - deviations(responses).array()).square().sum();
}

Matrix drives(Objective objective, const Matrix& responses, const Matrix& lateral) {
  if (objective != Objective::squares) return pointwise_for(objective).drive(responses.array());
  return -responses.cwiseProduct(product(excess_squares(responses), lateral.transpose()));
}

Matrix excess_squares(const Matrix& responses) { return responses.array().square() - 1; }

Matrix lateral_weights(const Matrix& mean_products) {
  const Vector inverse = mean_products.diagonal().cwiseMax(1.0 / 16).cwiseInverse();
  Matrix lateral = inverse.asDiagonal() * off_diagonal(mean_products) * inverse.asDiagonal();
  const Vector own = lateral.cwiseProduct(mean_products).rowwise().sum().cwiseProduct(inverse);
  lateral.diagonal() = -own;
  return lateral;
}

Matrix gradient_from_traces(Objective objective, const Matrix& weights, const Matrix& mean_traces) {
  const Vector lengths = lengths_of(weights);
  const auto tangent = [&] {
    return without_radial_part(mean_traces, lengths.cwiseInverse().asDiagonal() * weights);
  };
  if (objective == Objective::squares) return 8 * tangent();
  const Pointwise& goal = pointwise_for(objective);
  if (goal.moment == 0) return goal.gain * mean_traces;
  return Vector(goal.gain * lengths.array().pow(-goal.moment)).asDiagonal() * tangent();
}

Matrix sparseness_gradient(Objective objective, const Matrix& weights, const Matrix& patches) {
  const auto count = static_cast<double>(patches.rows());
  const Matrix responses = product(patches, weights.transpose());
  const Matrix lateral = objective == Objective::squares
                             ? lateral_weights(gram(excess_squares(responses)) / count)
                             : Matrix();
  const Matrix drive = drives(objective, responses, lateral);
  return gradient_from_traces(objective, weights, product(drive.transpose(), patches) / count);
}

double printed_squares(const Matrix& weights, const Matrix& patches) {
  const Matrix squares = centred(excess_squares(product(patches, weights.transpose())));
  return -(gram(squares) / static_cast<double>(patches.rows())).squaredNorm();
}

Matrix printed_squares_gradient(const Matrix& weights, const Matrix& patches) {
  const auto count = static_cast<double>(patches.rows());
  const Matrix responses = product(patches, weights.transpose());
  const Matrix squares = centred(excess_squares(responses));
  Matrix drive = product(squares, gram(squares));
  drive.array() *= responses.array();
  return -8 / (count * count) * product(drive.transpose(), patches);
}

Matrix penalty_gradient(const Matrix& weights, double lambda) {
  const Vector lengths = lengths_of(weights);
  const Matrix directions = lengths.cwiseInverse().asDiagonal() * weights;
  const Matrix correlations = off_diagonal(product(directions, directions.transpose()));
  const Matrix crowding = without_radial_part(product(correlations, directions), directions);
  return Vector(2 * (1 - lengths.array())).asDiagonal() * directions -
         Vector(4 * lambda / lengths.array()).asDiagonal() * crowding;
}

Matrix without_radial_part(const Matrix& vectors, const Matrix& directions) {
  const Vector along = vectors.cwiseProduct(directions).rowwise().sum();
  return vectors - along.asDiagonal() * directions;
}

}  // namespace qcortex::host::reference
