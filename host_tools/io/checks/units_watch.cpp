#include "host_tools/io/checks/units_watch.hpp"

#include <algorithm>
#include <cmath>

#include "host_tools/support/error.hpp"

namespace qcortex::host {
namespace {

constexpr double fewest_rows = 16;
// The model's own data have a standard deviation of 1.
constexpr double lively_sd = 1.0 / 8;
constexpr double faint_sd = 0.01;
constexpr double loud_sd = 10;
constexpr float loud_row_power = 9;

double two_digits(double value) {
  const double unit = std::pow(10, std::floor(std::log10(value)) - 1);
  return std::round(value / unit) * unit;
}

}  // namespace

void UnitsWatch::Spread::add(const RowsView& rows, Eigen::Index row, double weight) {
  const auto values = rows.row(row).transpose().array().cast<double>();
  if (rows_ == 0) {
    first_ = values;
    sums_.setZero(rows.cols());
  }
  sums_ += weight * (values - first_);
  squares_ += weight * (values - first_).square().mean();
  rows_ += weight;
}

double UnitsWatch::Spread::sd() const {
  return std::sqrt(std::max(0.0, squares_ / rows_ - (sums_ / rows_).square().mean()));
}

double UnitsWatch::Spread::resolution() const { return 1e-7 * first_.abs().maxCoeff() + 1e-30; }

void UnitsWatch::add(const RowsView& white) {
  for (Eigen::Index row = 0; row < white.rows() && !lively_; ++row) {
    until_lively_.add(white, row, 1);
    lively_ = row % 256 == 255 && until_lively_.sd() > lively_sd;
  }
  const Eigen::Index stride = (white.rows() / 32) | 1;
  const auto weight = static_cast<double>(stride);
  for (Eigen::Index row = 0; row < white.rows(); row += stride) {
    sampled_.add(white, row, weight);
    const auto beyond = (white.row(row).array().abs() > static_cast<float>(limit_)).count();
    loud_rows_ += white.row(row).array().square().mean() > loud_row_power ? weight : 0;
    saturated_shares_ += weight * static_cast<double>(beyond) / static_cast<double>(white.cols());
  }
}

void UnitsWatch::check(const std::string& name) const {
  if (sampled_.rows() < fewest_rows) return;
  constexpr const char* remedy =
      "Bring it to the units of the model's data (arrays are read as stored, image and sound files "
      "with a full scale of 1), or add `any_scale` to encode it as it is";
  const double sd = until_lively_.sd();
  if (!lively_ && sd < std::max(faint_sd, step_ / 2)) {
    const double least = until_lively_.resolution();
    fail(
        "{} is {} {:.0f} times smaller than the model's data, so its codes are lost in rounding. "
        "{}",
        name, sd > least ? "about" : "over", two_digits(1 / std::max(sd, least)), remedy);
  }
  const double share = saturated_shares_ / sampled_.rows();
  // Most rows must be loud, so that an artefact or a railed stretch does not count.
  if (share > 0.01 && loud_rows_ > sampled_.rows() / 2 && sampled_.sd() > loud_sd) {
    fail("{} is about {:.0f} times larger than the model's data, so {:.0f}% of it saturates. {}",
         name, two_digits(sampled_.sd()), 100 * share, remedy);
  }
}

}  // namespace qcortex::host
