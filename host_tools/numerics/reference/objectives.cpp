#include "host_tools/numerics/reference/objectives.hpp"

#include <algorithm>
#include <array>
#include <bit>
#include <cmath>
#include <cstdint>
#include <functional>
#include <numbers>
#include <stdexcept>
#include <utility>

#include "host_tools/numerics/linalg/widest.hpp"

namespace qcortex::host::reference {
namespace {

using Eigen::Index;

/// exp(-a^2) to within its last two bits. The libraries' exp would take longer than the products.
double bell(double a) {
  constexpr double rounder = 0x1.8p52;  // adding it leaves the nearest integer in the low bits
  constexpr double short_ln2 = 0x1.62e42feep-1;  // its multiples are exact
  constexpr double rest_of_ln2 = 0x1.a39ef35793c76p-33;
  const double exponent = std::max(-a * a, -700.0);
  const double shifted = exponent * std::numbers::log2e + rounder;
  const double octaves = shifted - rounder;
  const double rest = exponent - octaves * short_ln2 - octaves * rest_of_ln2;
  double series = 0;
  double factorial = 6227020800;
  for (int power = 13; power >= 0; factorial /= power--) series = series * rest + 1 / factorial;
  return series * std::bit_cast<double>((std::bit_cast<std::uint64_t>(shifted) + 1023) << 52);
}

/// `function` of each value.
template <auto function>
Matrix each(Matrix values) {
  fill(values.data(), values.size(), [a = values.data()](Index i) { return function(a[i]); });
  return values;
}

struct Pointwise {
  Objective objective;
  Matrix (*value)(Matrix responses);
  Matrix (*drive)(Matrix responses);
  double gain;  ///< the derivative of the value is gain x drive
  int moment;   ///< the power of the standard deviation that divides the value
};

constexpr std::array pointwise{
    Pointwise{Objective::cauchy, each<[](double a) { return -std::log(1 + a * a); }>,
              each<[](double a) { return -2 * a / (1 + a * a); }>, 1, 0},
    Pointwise{Objective::abs, each<[](double a) { return -std::abs(a); }>,
              each<[](double a) { return a == 0 ? 0 : -std::copysign(1.0, a); }>, 1, 0},
    Pointwise{Objective::exp, each<bell>, each<[](double a) { return -2 * a * bell(a); }>, 1, 0},
    Pointwise{Objective::skewness, each<[](double a) { return 0.1 * (a * a * a); }>,
              each<[](double a) { return a * a; }>, 0.3, 3},
    Pointwise{Objective::kurtosis, each<[](double a) { return 0.1 * (a * a * (a * a)); }>,
              each<[](double a) { return a * a * a; }>, 0.4, 4},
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

/// The mean over patches of what `sum(block, responses)` adds up. A block stays in the cache.
template <class Sum>
Matrix mean_over(const Matrix& weights, const Matrix& patches, Sum sum) {
  constexpr Index rows = 500;
  Matrix total;
  for (Index first = 0; first < patches.rows(); first += rows) {
    const auto block = patches.middleRows(first, std::min(rows, patches.rows() - first));
    const Matrix part = sum(block, product(block, weights.transpose()));
    total = first == 0 ? part : total + part;
  }
  return total / static_cast<double>(patches.rows());
}

struct Statistics {
  Matrix covariance() const { return products - mean.transpose() * mean; }

  /// The sum of the squared correlation coefficients of all ordered pairs.
  double squared_correlations() const {
    const Vector inverse = covariance().diagonal().cwiseSqrt().cwiseInverse();
    return off_diagonal(inverse.asDiagonal() * covariance() * inverse.asDiagonal()).squaredNorm();
  }

  Eigen::RowVectorXd mean;
  Matrix products;  ///< their means
};

/// Of the `values` of the responses.
template <class Values>
Statistics statistics(const Matrix& weights, const Matrix& patches, Values values) {
  const Matrix means = mean_over(weights, patches, [&](const auto&, Matrix responses) {
    const Matrix block = values(std::move(responses));
    return (Matrix(block.cols() + 1, block.cols()) << block.colwise().sum(), gram(block))
        .finished();
  });
  return {means.row(0), means.bottomRows(weights.rows())};
}

/// The mean of drive x patch, for the `drives` of the responses.
template <class Drives>
Matrix mean_traces(const Matrix& weights, const Matrix& patches, Drives drives) {
  return mean_over(weights, patches, [&](const auto& block, Matrix responses) {
    return product(drives(std::move(responses)).transpose(), block);
  });
}

Vector lengths_of(const Matrix& weights) { return weights.rowwise().norm().cwiseMax(1e-12); }

}  // namespace

Matrix pointwise_values(Objective objective, Matrix responses) {
  return pointwise_for(objective).value(std::move(responses));
}

double sparseness(Objective objective, const Matrix& weights, const Matrix& patches) {
  if (objective == Objective::squares) {
    return -statistics(weights, patches, excess_squares).squared_correlations();
  }
  const Pointwise& goal = pointwise_for(objective);
  const Matrix means = mean_over(weights, patches, [&](const auto&, const Matrix& a) {
    return (Matrix(2, a.cols()) << goal.value(a).colwise().sum(), a.colwise().squaredNorm())
        .finished();
  });
  return (means.row(0).array() / means.row(1).array().pow(goal.moment / 2.0)).sum();
}

double penalty(const Matrix& weights, const Matrix& patches, double lambda) {
  const Statistics responses = statistics(weights, patches, std::identity());
  return -lambda * responses.squared_correlations() -
         (1 - responses.products.diagonal().array().sqrt()).square().sum();
}

Matrix pointwise_drives(Objective objective, Matrix responses) {
  return pointwise_for(objective).drive(std::move(responses));
}

Matrix lateral_drives(const Matrix& responses, const Matrix& squares, const Matrix& lateral) {
  Matrix drives = product(squares, lateral.transpose());
  fill(drives.data(), drives.size(),
       [a = responses.data(), heard = drives.data()](Index i) { return -a[i] * heard[i]; });
  return drives;
}

Matrix excess_squares(const Matrix& responses) {
  Matrix squares(responses.rows(), responses.cols());
  fill(squares.data(), squares.size(), [a = responses.data()](Index i) { return a[i] * a[i] - 1; });
  return squares;
}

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
  const bool squares = objective == Objective::squares;
  const Matrix lateral =
      squares ? lateral_weights(statistics(weights, patches, excess_squares).products) : Matrix();
  const auto drives = [&](Matrix a) {
    return squares ? lateral_drives(a, excess_squares(a), lateral)
                   : pointwise_drives(objective, std::move(a));
  };
  return gradient_from_traces(objective, weights, mean_traces(weights, patches, drives));
}

double printed_squares(const Matrix& weights, const Matrix& patches) {
  return -statistics(weights, patches, excess_squares).covariance().squaredNorm();
}

Matrix printed_squares_gradient(const Matrix& weights, const Matrix& patches) {
  const Statistics squares = statistics(weights, patches, excess_squares);
  const Matrix covariance = squares.covariance();
  return 8 * mean_traces(weights, patches, [&](const Matrix& a) {
           Matrix centred = excess_squares(a);
           centred.rowwise() -= squares.mean;
           return lateral_drives(a, centred, covariance);
         });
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
