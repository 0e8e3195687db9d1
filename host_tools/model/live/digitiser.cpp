#include "host_tools/model/live/digitiser.hpp"

#include <algorithm>
#include <cmath>
#include <limits>
#include <utility>

#include "host_tools/support/error.hpp"

namespace qcortex::host {
namespace {

/// The rows of the state.
enum Field : std::uint8_t {
  scale,
  primed,   ///< values since the first that was not zero, up to `priming`
  verdict,  ///< spells that fitted, up to `sure`; from there on, plus those that overflowed
  lowest,   ///< these four are of the present spell
  highest,
  clipped,
  length,
  fields
};

constexpr double priming = 32;
constexpr double spell = 256;
constexpr double sure = 8;
constexpr double most = INT32_MAX;

bool whole(double value) { return value == std::rint(value) && std::abs(value) <= most + 1; }

}  // namespace

Digitiser::Digitiser(int channels) : state_(Matrix::Zero(fields, channels)) {
  state_.row(scale).setOnes();
}

Digitiser::Digitiser(Matrix state) : state_(std::move(state)) {
  if (state_.rows() != fields || state_.cols() == 0 || state_.row(scale).minCoeff() <= 0) {
    fail("the scales of the channels are damaged");
  }
}

Digitiser Digitiser::with_scales(const Vector& scales) {
  Digitiser fixed(static_cast<int>(scales.size()));
  fixed.state_.row(scale) = scales;
  fixed.state_.row(primed).setConstant(priming);
  return fixed;
}

double Digitiser::fitting_scale(double peak, double range) {
  const int bits = std::min(27 - std::ilogb(peak), 19 - std::ilogb(range));
  return std::ldexp(1.0, std::clamp(bits, -500, 500));
}

Vector Digitiser::scales() const { return state_.row(scale); }

int Digitiser::convert(const double* row, std::int32_t* counts) const {
  const auto exact =
      Eigen::Map<const Eigen::RowVectorXd>(row, state_.cols()).array() * state_.row(scale).array();
  Eigen::Map<Eigen::RowVectorXi>(counts, state_.cols()) =
      exact.min(most).max(-most - 1).rint().cast<int>();
  if (exact.abs().maxCoeff() <= most) return 0;
  return static_cast<int>((exact > most || exact < -most - 1).count());
}

int Digitiser::next(const double* row, std::int32_t* counts) {
  if (state_.row(primed).minCoeff() < priming) prime(row);
  const int saturated = convert(row, counts);
  const Eigen::Map<const Eigen::RowVectorXd> values(row, state_.cols());
  if (state_(length, 0) == 0) state_.row(lowest) = state_.row(highest) = values;
  state_.row(lowest) = state_.row(lowest).cwiseMin(values);
  state_.row(highest) = state_.row(highest).cwiseMax(values);
  for (Eigen::Index i = 0; saturated > 0 && i < state_.cols(); ++i) {
    state_(clipped, i) += std::abs(row[i]) * state_(scale, i) > most + 1 ? 1 : 0;
  }
  if (++state_(length, 0) >= spell) review();
  return saturated;
}

/// The scale follows the largest of a channel's first values, unless they are whole.
void Digitiser::prime(const double* row) {
  for (Eigen::Index i = 0; i < state_.cols(); ++i) {
    auto channel = state_.col(i);
    const double size = std::abs(row[i]);
    if (channel[primed] >= priming || (channel[primed] == 0 && size == 0)) continue;
    ++channel[primed];
    if (channel[scale] == 1 ? !whole(size) : size * channel[scale] > 1 << 21) {
      channel[scale] = fitting_scale(size, size);
    }
  }
}

/// A scale that has long served is never made finer: a pause would look like a reason to.
void Digitiser::review() {
  for (Eigen::Index i = 0; i < state_.cols(); ++i) {
    auto channel = state_.col(i);
    const double range =
        std::min(channel[highest] - channel[lowest], std::numeric_limits<double>::max());
    const double peak = std::max(channel[highest], -channel[lowest]);
    const bool overflows = std::exchange(channel[clipped], 0) > spell / 16;
    if (range == 0) continue;
    const bool counts = channel[scale] == 1 && whole(channel[lowest]) && whole(channel[highest]);
    const bool trusted = channel[verdict] >= sure;
    const bool coarse = !trusted && !counts && range * channel[scale] < 256;
    channel[verdict] = trusted && !overflows ? sure : channel[verdict] + 1;
    if (trusted ? channel[verdict] < 2 * sure : !overflows && !coarse) continue;
    channel[scale] = fitting_scale(peak, range);
    channel[verdict] = 0;
  }
  state_(length, 0) = 0;
}

}  // namespace qcortex::host
