#pragma once

#include <vector>

namespace qcortex::host::paper {

/// Values at points of x. A value that could not be measured is NaN, and is passed over below.
struct Curve {
  std::vector<double> x = {};
  std::vector<double> y = {};

  void add(double at, double value);

  /// The points with low < x <= high, or with low < |x| <= high.
  Curve between(double low, double high) const;
  Curve at_sizes(double low, double high) const;

  /// The value at the point nearest to `where`.
  double at(double where) const;
  double least() const;
  double most() const;

  /// Stretched to run from `low` to `high`.
  Curve scaled(double low = 0, double high = 1) const;
  /// Moved so that its maximum lies at the origin.
  Curve aligned() const;
};

/// Both compare the points that the curves share. They give NaN if those are too few.
double correlation(const Curve& first, const Curve& second);
double largest_gap(const Curve& first, const Curve& second);

}  // namespace qcortex::host::paper
