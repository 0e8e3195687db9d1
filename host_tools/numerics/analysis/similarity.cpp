#include "host_tools/numerics/analysis/similarity.hpp"

#include <algorithm>
#include <limits>

#include "host_tools/numerics/analysis/statistics.hpp"
#include "host_tools/numerics/linalg/product.hpp"
#include "host_tools/support/error.hpp"

namespace qcortex::host {
namespace {

using Eigen::Index;

/// A row of zeros stays as it is.
Matrix unit_rows(Matrix rows) {
  for (auto row : rows.rowwise()) row.normalize();
  return rows;
}

Matrix cosines(const Matrix& first, const Matrix& second) {
  if (first.cols() != second.cols()) {
    fail("neurons with {} inputs cannot be compared with neurons with {}", first.cols(),
         second.cols());
  }
  return product(unit_rows(first), unit_rows(second).transpose());
}

/// How far the rows of `gains` are from having one entry each, from 0 to 1.
double mean_spread(const Matrix& gains) {
  if (gains.cols() < 2) return 0;
  double sum = 0;
  for (const auto row : gains.rowwise()) {
    sum += row.isZero(0) ? 1 : (row.sum() / row.maxCoeff() - 1) / (gains.cols() - 1);
  }
  return sum / gains.rows();
}

/// The Hungarian method: each row in turn gets a column by the cheapest chain of exchanges.
std::vector<Index> cheapest_assignment(const Matrix& cost) {
  constexpr Index nobody = -1;
  const Index columns = cost.cols();
  std::vector<Index> column_of(cost.rows(), nobody);
  std::vector<Index> row_of(columns, nobody);
  Vector price = Vector::Zero(columns);
  for (Index newcomer = 0; newcomer < cost.rows(); ++newcomer) {
    Vector distance = Vector::Constant(columns, std::numeric_limits<double>::infinity());
    std::vector<Index> reached_from(columns);
    std::vector<char> settled(columns);
    Index nearest = nobody;
    for (Index row = newcomer; row != nobody; row = row_of[nearest]) {
      const double base =
          nearest == nobody ? 0 : distance[nearest] - cost(row, nearest) - price[nearest];
      nearest = nobody;
      for (Index column = 0; column < columns; ++column) {
        if (settled[column] != 0) continue;
        if (const double length = base + cost(row, column) + price[column];
            length < distance[column]) {
          distance[column] = length;
          reached_from[column] = row;
        }
        if (nearest == nobody || distance[column] < distance[nearest]) nearest = column;
      }
      settled[nearest] = 1;
    }
    for (Index column = 0; column < columns; ++column) {
      if (settled[column] != 0) price[column] += distance[nearest] - distance[column];
    }
    for (Index column = nearest; column != nobody;) {
      row_of[column] = reached_from[column];
      std::swap(column, column_of[row_of[column]]);
    }
  }
  return column_of;
}

}  // namespace

double largest_correlation(const Matrix& weights) {
  Matrix pairs = cosines(weights, weights).cwiseAbs();
  pairs.diagonal().setZero();
  return pairs.maxCoeff<Eigen::PropagateNaN>();
}

double amari_index(const Matrix& weights, const Matrix& unmixing) {
  const Matrix gains = cosines(weights, unmixing).cwiseAbs();
  return (mean_spread(gains) + mean_spread(gains.transpose())) / 2;
}

double Matching::median_cosine() const { return median({cosine.begin(), cosine.end()}); }

Matching match_neurons(const Matrix& first, const Matrix& second) {
  if (first.rows() > second.rows()) {
    fail("{} neurons cannot each be matched with one of {}", first.rows(), second.rows());
  }
  Matrix pairs = cosines(first, second);
  pairs = pairs.array().isFinite().select(pairs, 0);
  Matching matching{cheapest_assignment(-pairs.cwiseAbs()), Vector(first.rows()), first};
  for (Index row = 0; row < first.rows(); ++row) {
    const Index partner = matching.partner[row];
    matching.cosine[row] = std::abs(pairs(row, partner));
    matching.aligned.row(row) = second.row(partner) * (pairs(row, partner) < 0 ? -1 : 1);
  }
  return matching;
}

}  // namespace qcortex::host
