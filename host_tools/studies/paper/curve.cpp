#include "host_tools/studies/paper/curve.hpp"

#include <algorithm>
#include <cmath>
#include <limits>

#include "host_tools/support/matrix.hpp"

namespace qcortex::host::paper {
namespace {

constexpr double unknown = std::numeric_limits<double>::quiet_NaN();
constexpr double same_place = 1e-6;

struct Point {
  double x = unknown;
  double y = unknown;
};

/// The point with the highest `score(x, y)`.
template <class Score>
Point best(const Curve& curve, Score score) {
  Point found;
  for (std::size_t i = 0; i < curve.x.size(); ++i) {
    const double next = score(curve.x[i], curve.y[i]);
    if (!std::isnan(next) && !(next <= score(found.x, found.y))) found = {curve.x[i], curve.y[i]};
  }
  return found;
}

Point lowest(const Curve& curve) {
  return best(curve, [](double, double y) { return -y; });
}

Point highest(const Curve& curve) {
  return best(curve, [](double, double y) { return y; });
}

Point nearest(const Curve& curve, double where) {
  return best(curve, [=](double x, double) { return -std::abs(x - where); });
}

template <class Wanted>
Curve part(const Curve& curve, Wanted wanted) {
  Curve kept;
  for (std::size_t i = 0; i < curve.x.size(); ++i) {
    if (wanted(curve.x[i])) kept.add(curve.x[i], curve.y[i]);
  }
  return kept;
}

/// A row for each point at which both curves have a value.
Matrix shared_values(const Curve& first, const Curve& second) {
  Matrix pairs(first.x.size(), 2);
  Eigen::Index count = 0;
  for (std::size_t i = 0; i < first.x.size(); ++i) {
    const Point other = nearest(second, first.x[i]);
    if (std::abs(other.x - first.x[i]) < same_place && std::isfinite(first.y[i] + other.y)) {
      pairs.row(count++) << first.y[i], other.y;
    }
  }
  return pairs.topRows(count);
}

}  // namespace

void Curve::add(double at, double value) {
  x.push_back(at);
  y.push_back(value);
}

Curve Curve::between(double low, double high) const {
  return part(*this, [=](double at) { return at > low && at <= high; });
}

Curve Curve::at_sizes(double low, double high) const {
  return part(*this, [=](double at) { return std::abs(at) > low && std::abs(at) <= high; });
}

double Curve::at(double where) const { return nearest(*this, where).y; }
double Curve::least() const { return lowest(*this).y; }
double Curve::most() const { return highest(*this).y; }

Curve Curve::scaled(double low, double high) const {
  Curve result = *this;
  const double from = least();
  const double gain = (high - low) / (most() - from);
  for (double& value : result.y) value = low + (value - from) * gain;
  return result;
}

Curve Curve::aligned() const {
  const Point peak = highest(*this);
  Curve result;
  for (std::size_t i = 0; i < x.size(); ++i) result.add(x[i] - peak.x, y[i] - peak.y);
  return result;
}

double correlation(const Curve& first, const Curve& second) {
  Matrix pairs = shared_values(first, second);
  if (pairs.rows() < 3) return unknown;
  pairs.rowwise() -= pairs.colwise().mean().eval();
  return pairs.col(0).dot(pairs.col(1)) / pairs.colwise().norm().prod();
}

double largest_gap(const Curve& first, const Curve& second) {
  const Matrix pairs = shared_values(first, second);
  return pairs.rows() == 0 ? unknown : (pairs.col(0) - pairs.col(1)).cwiseAbs().maxCoeff();
}

}  // namespace qcortex::host::paper
