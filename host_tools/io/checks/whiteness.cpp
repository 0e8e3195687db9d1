#include "host_tools/io/checks/whiteness.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <cmath>
#include <utility>

#include "host_tools/io/checks/excerpt.hpp"
#include "host_tools/numerics/linalg/product.hpp"
#include "host_tools/numerics/pca/moments.hpp"
#include "qcortex/random.hpp"

namespace qcortex::host {
namespace {

using Eigen::Index;

constexpr double variance_factor = 2.5;     // a common scale does little harm
constexpr double column_tolerance = 0.5;    // of one variance, beside the mean of all
constexpr double pair_tolerance = 0.25;     // of one covariance
constexpr double overall_tolerance = 0.25;  // root mean square, of the eigenvalues
constexpr double loudest_tamed_power = 30;  // mean square of a row; white rows average 1
constexpr double most_plain_error = 0.03;   // or one outlier would excuse anything

enum class Look {
  tamed,  ///< loud rows are scaled down, and rows that repeat the one before are left out
  plain   ///< as `whiten` sees them, but for rows too loud to be part of any white data
};

struct Sample {
  double count = 0;
  Matrix products;          ///< x'x, summed
  double fourth_power = 0;  ///< each row's mean square, squared and summed
};

/// Takes one row at random from each `step`.
Sample take_sample(const RowsView& rows, Index step, Look look) {
  const Index size = rows.cols();
  Sample sample{.products = Matrix::Zero(size, size)};
  Rows block(256, size);
  Rows products(size, size);
  Index filled = 0;
  const auto flush = [&] {
    const auto part = std::as_const(block).topRows(std::exchange(filled, 0));
    multiply(part.transpose(), part, products);
    sample.products += products.cast<double>();
  };
  for (Index first = 0; first + step <= rows.rows(); first += step) {
    const Index at = first + Random(0).below(step, first);
    const auto row = rows.row(at);
    if (look == Look::tamed && rows.rows() > 1 && row == rows.row(at == 0 ? 1 : at - 1)) continue;
    double power = row.squaredNorm() / size;
    if (std::isinf(power)) power = row.cast<double>().squaredNorm() / size;
    if (look == Look::plain && power > 2.0 * rows.rows()) continue;
    const double counted = look == Look::tamed ? std::min(power, loudest_tamed_power) : power;
    block.row(filled++) =
        row * static_cast<float>(counted < power ? std::sqrt(counted / power) : 1);
    sample.count += 1;
    sample.fourth_power += counted * counted;
    if (filled == block.rows()) flush();
  }
  flush();
  return sample;
}

std::optional<std::string> find_fault(Sample sample, Look look) {
  const Index size = sample.products.rows();
  const double variance = sample.products.trace() / (size * sample.count);
  const double factor = variance_factor * (1 + 4 / std::sqrt(sample.count));
  if (!(variance < factor && variance > 1 / factor)) {
    return fmt::format("its mean square is {} {:.2g}, not 1",
                       variance > loudest_tamed_power / 2 ? "over" : "about", variance);
  }
  // The standard error of one element of the covariance.
  double error = std::sqrt(sample.fourth_power) / (sample.count * variance);
  if (look == Look::plain) error = std::min(error, most_plain_error);

  Matrix& excess = sample.products;
  excess /= sample.count * variance;
  excess.diagonal().array() -= 1;
  Index i = 0;
  Index j = 0;
  if (excess.diagonal().cwiseAbs().maxCoeff(&i) > column_tolerance + 6 * error) {
    return fmt::format("column {} has a mean square of {:.2g}, not 1", i + 1,
                       (excess(i, i) + 1) * variance);
  }
  const double by_chance = (1.3 * size + 8) * error * error;
  const bool far = excess.squaredNorm() / size > overall_tolerance * overall_tolerance + by_chance;
  excess.diagonal().setZero();
  if (excess.cwiseAbs().maxCoeff() > pair_tolerance + 5 * error) {
    excess.cwiseAbs().maxCoeff(&i, &j);
    return fmt::format("the product of columns {} and {} averages {:.2g}, not 0",
                       std::min(i, j) + 1, std::max(i, j) + 1, excess(i, j) * variance);
  }
  if (far) return "its columns are correlated, or differ in variance";
  return {};
}

}  // namespace

std::optional<std::string> why_not_white(RowsView rows) {
  const Index quick_rows = std::clamp<Index>(200'000 / rows.cols(), 1024, 8192);
  if (const Index step = rows.rows() / quick_rows; step > 1) {
    Sample quick = take_sample(rows, step, Look::tamed);
    if (2 * quick.count > quick_rows && !find_fault(std::move(quick), Look::tamed)) return {};
  }
  Sample all = take_sample(rows, 1, Look::tamed);
  if (all.count == 0) return {};  // frozen throughout: the learner will say so
  auto fault = find_fault(std::move(all), Look::tamed);
  if (fault && !find_fault(take_sample(rows, 1, Look::plain), Look::plain)) return {};
  return fault;
}

bool is_white_but_for_chance(Screening& recording, int threads) {
  const int size = recording.rows().info().columns;
  const auto columns = static_cast<double>(size);
  const auto count = static_cast<double>(recording.length());
  // Laplace sources average size (size + 5) / count. Among few rows, chance would excuse anything.
  const double by_chance = std::min((1.2 * columns * (columns + 15) + 40) / count, 0.1 * columns);
  if (columns * std::pow(recording.mean_square().value_or(1) - 1, 2) > by_chance) return false;

  const Centring as_they_are(Eigen::RowVectorXd::Zero(size));
  MomentSum<float> sum(size, threads);
  Eigen::ArrayXf powers;
  double peaks = 0;  // the power that rows have beyond a length of 8 in every column
  const auto add = [&](const AnyRows& rows, std::uint64_t /*first*/) {
    powers.resize(rows.rows());
    sum.add(rows.rows(), [&](Index first, Eigen::Ref<Rows> out) {
      as_they_are.apply(rows, first, out);
      row_powers(out, &powers[first]);
    });
    peaks += (powers - 64.0F * static_cast<float>(size)).max(0).sum();
  };
  for_each_block(recording.rows(), &SignalSource::next_stored, add, Reach::threads);
  // Input that is taken as white has its peaks cut down, and would then be white no longer.
  if (peaks > 0.25 * count) return false;
  const Moments moments = sum.finish(Vector::Zero(size));
  const Matrix excess = moments.covariance - Matrix::Identity(size, size);
  return excess.squaredNorm() + moments.mean.squaredNorm() < by_chance;
}

}  // namespace qcortex::host
