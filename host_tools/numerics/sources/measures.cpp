#include "host_tools/numerics/sources/measures.hpp"

namespace qcortex::host {

void PowerSums::add(RowsView rows) {
  if (count_ == 0 && rows.rows() > 0) {
    origin_ = rows.row(0).transpose().cast<double>();
    sums_.setZero(rows.cols(), 4);
  }
  count_ += rows.rows();
  for (Eigen::Index row = 0; row < rows.rows(); ++row) {
    const auto value = rows.row(row).transpose().cast<double>().array() - origin_;
    sums_.col(0) += value;
    sums_.col(1) += value.square();
    sums_.col(2) += value.cube();
    sums_.col(3) += value.square().square();
  }
}

Eigen::ArrayXd PowerSums::central_moment(int order) const {
  const Eigen::ArrayXXd means = sums_ / static_cast<double>(count_);
  const auto mean = means.col(0);
  Eigen::ArrayXd second = means.col(1) - mean.square();
  if (order == 2) return second;
  Eigen::ArrayXd third = means.col(2) - 3 * mean * second - mean.cube();
  if (order == 3) return third;
  return means.col(3) - 4 * mean * third - 6 * mean.square() * second - mean.square().square();
}

Vector PowerSums::variance() const { return central_moment(2); }

Vector PowerSums::skewness() const { return central_moment(3) / central_moment(2).pow(1.5); }

Vector PowerSums::excess_kurtosis() const {
  return central_moment(4) / central_moment(2).square() - 3;
}

SourceMeter::SourceMeter(Eigen::Index sources, std::optional<double> rate)
    : rate_(rate),
      spectra_(sources, rate.value_or(assumed_rate)),
      beats_(sources, rate.value_or(assumed_rate)) {}

void SourceMeter::add(RowsView rows) {
  powers_.add(rows);
  spectra_.add(rows);
  beats_.add(rows);
}

SourceMeasures SourceMeter::finish() {
  return {rate_,
          powers_.variance(),
          powers_.skewness(),
          powers_.excess_kurtosis(),
          spectra_.finish(),
          beats_.finish()};
}

}  // namespace qcortex::host
