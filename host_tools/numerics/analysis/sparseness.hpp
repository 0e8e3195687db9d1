#pragma once

#include <cstdint>

#include "host_tools/support/matrix.hpp"

// `samples` are white and held out; `weights` has a row for each neuron.

namespace qcortex::host {

/// Mean log(1 + a²): lower is sparser. NaN for non-finite weights. The filters that are judged are
/// the nearest orthonormal ones, with random directions in place of any that are missing, so that
/// shrinking, repeating or dying gains nothing. More neurons than inputs are only scaled.
double cauchy_loss(const Matrix& weights, RowsView samples, int threads = 1);

/// `cauchy_loss` of random filters.
double chance_loss(RowsView samples);

/// `loss` on a scale where `chance` is 0 and `reference` is 1.
inline double quality(double loss, double chance, double reference) {
  return (chance - loss) / (chance - reference);
}

/// The shapes of several distributions, with an entry for each.
struct Cumulants {
  Vector variance;
  Vector skewness;
  Vector excess_kurtosis;
};

/// The sums of the first four powers of each column of `rows`, less its `origin`: a row for each.
Eigen::ArrayXXd power_sums(RowsView rows, const Eigen::ArrayXd& origin);
/// From the means of those powers.
Cumulants cumulants(const Eigen::ArrayXXd& means);

/// Gathers the cumulants of each column of a stream.
class CumulantMeter {
 public:
  explicit CumulantMeter(Eigen::Index columns) : sums_(Eigen::ArrayXXd::Zero(columns, 4)) {}

  void add(RowsView rows) {
    if (count_ == 0 && rows.rows() > 0) origin_ = rows.row(0).transpose().cast<double>();
    sums_ += power_sums(rows, origin_);
    count_ += rows.rows();
  }

  std::int64_t count() const { return count_; }
  Cumulants finish() const { return cumulants(sums_ / static_cast<double>(count_)); }

 private:
  Eigen::ArrayXd origin_;  ///< the first row, so that an offset costs no digits
  Eigen::ArrayXXd sums_;
  std::int64_t count_ = 0;
};

/// One entry for each neuron, from its own filter scaled to unit length.
struct Sparseness : Cumulants {
  Vector loss;
};

Sparseness neuron_sparseness(const Matrix& weights, RowsView samples, int threads = 1);

}  // namespace qcortex::host
