#include "host_tools/io/checks/units_watch.hpp"

#include <algorithm>
#include <cmath>

#include "host_tools/support/error.hpp"

namespace qcortex::host {
namespace {

// The model's own data have a standard deviation of 1.
constexpr double faint_peak = 0.5;
constexpr double faint_sd = 0.01;
constexpr double large_change = 64;
constexpr double fewest_rows = 16;

double two_digits(double value) {
  const double unit = std::pow(10, std::floor(std::log10(value)) - 1);
  return std::round(value / unit) * unit;
}

}  // namespace

void UnitsWatch::add(const RowsView& white) {
  if (faint_ && white.rows() > 0) {
    if (rows_ == 0) sums_.setZero((first_ = white.row(0)).size());
    const Matrix swing = (white.rowwise() - first_).cast<double>();
    faint_ = swing.cwiseAbs().maxCoeff() < faint_peak;
    sums_ += swing.colwise().sum();
    squares_ += swing.squaredNorm() / static_cast<double>(white.cols());
    rows_ += static_cast<double>(white.rows());
  }
  for (Eigen::Index row = 1; row < white.rows(); row += (white.rows() / 32) | 1) {
    const double square =
        (white.row(row) - white.row(row - 1)).cast<double>().array().square().mean();
    changes_ += 1;
    if (square < large_change * large_change) continue;
    large_changes_ += 1;
    large_squares_ += square;
  }
}

void UnitsWatch::check(const std::string& name) const {
  constexpr const char* remedy =
      "Bring it to the units of the model's data (arrays are read as stored, image and sound files "
      "with a full scale of 1), or add `any_scale` to encode it as it is";
  if (rows_ < fewest_rows) return;
  const double variance = squares_ / rows_ - (sums_ / rows_).array().square().mean();
  const double sd = std::sqrt(std::max(0.0, variance));
  if (faint_ && sd < std::max(faint_sd, step_ / 2)) {
    const double least = 1e-7 * first_.cwiseAbs().maxCoeff() + 1e-30;  // that float32 can show
    fail(
        "{} is {} {:.0f} times smaller than the model's data, so its codes are lost in rounding. "
        "{}",
        name, sd > least ? "about" : "over", two_digits(1 / std::max(sd, least)), remedy);
  }
  if (large_changes_ > changes_ / 3) {
    fail("{} is about {:.0f} times larger than the model's data. {}", name,
         two_digits(std::sqrt(large_squares_ / changes_ / 2)), remedy);
  }
}

}  // namespace qcortex::host
