#pragma once

#include <Eigen/Core>
#include <cmath>
#include <numeric>

namespace qcortex::host::paper {

/// Values at points of x. A value that could not be measured is NaN, and is passed over below.
struct Curve {
  /// Only the values above `low`, or only those beyond it on either side.
  Curve above(double low) const { return {x, (x > low).select(y, NAN)}; }
  Curve beyond(double low) const { return {x, (x.abs() > low).select(y, NAN)}; }

  /// NaN unless the curve has a point there.
  double at(double where) const {
    Eigen::Index nearest = 0;
    return (x - where).abs().minCoeff(&nearest) < 1e-6 ? y[nearest] : NAN;
  }

  double least() const { return std::accumulate(y.begin(), y.end(), std::nan(""), fmin); }
  double most() const { return std::accumulate(y.begin(), y.end(), std::nan(""), fmax); }

  /// Stretched to run from `low` to `high`.
  Curve scaled(double low = 0, double high = 1) const {
    return {x, low + (y - least()) * ((high - low) / (most() - least()))};
  }

  /// Moved so that its maximum lies at the origin.
  Curve aligned() const {
    Eigen::Index peak = 0;
    (y == most()).cast<int>().maxCoeff(&peak);
    return {x - x[peak], y - y[peak]};
  }

  /// Both compare the points that the curves share. They give NaN if those are too few.
  double largest_gap(const Curve& other) const { return Curve{x, (y - other.on(x)).abs()}.most(); }
  double correlation(const Curve& other) const {
    const Eigen::ArrayXd others = other.on(x);
    const auto shared = (y + others).isFinite().eval();
    const auto centred = [&](const Eigen::ArrayXd& values) -> Eigen::VectorXd {
      return shared.select(values - shared.select(values, 0).sum() / shared.count(), 0);
    };
    const Eigen::VectorXd first = centred(y);
    const Eigen::VectorXd second = centred(others);
    return shared.count() < 3 ? NAN : first.dot(second) / (first.norm() * second.norm());
  }

  Eigen::ArrayXd on(const Eigen::ArrayXd& places) const {
    return places.unaryExpr([this](double place) { return at(place); });
  }

  Eigen::ArrayXd x = {};
  Eigen::ArrayXd y = {};
};

}  // namespace qcortex::host::paper
