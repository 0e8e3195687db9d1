#include "host_tools/studies/report/axis.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <cmath>
#include <limits>

namespace qcortex::host {
namespace {

constexpr double most_intervals = 7;
constexpr double margin = 0.04;

/// The least of 1, 2 and 5 times a power of ten that cuts `span` into few enough intervals.
double round_step(double span) {
  const double least = span / most_intervals;
  const double decade = std::pow(10, std::floor(std::log10(least)));
  for (const double factor : {1, 2, 5}) {
    if (factor * decade >= least) return factor * decade;
  }
  return 10 * decade;
}

std::vector<double> multiples(double step, double low, double high) {
  std::vector<double> values;
  const double first = std::ceil(low / step - 1e-9);
  for (int count = 0; first + count <= high / step + 1e-9; ++count) {
    values.push_back((first + count) * step);
  }
  return values;
}

std::string power_label(int base, int exponent) {
  const double value = std::pow(base, exponent);
  if (value >= 0.01 && value <= 1024 && (base == 10 || exponent >= 0)) {
    return fmt::format("{:g}", value);
  }
  static constexpr const char* raised[] = {"⁰", "¹", "²", "³", "⁴", "⁵", "⁶", "⁷", "⁸", "⁹"};
  std::string label = std::to_string(base);
  for (const char digit : std::to_string(exponent)) {
    label += digit == '-' ? "⁻" : raised[digit - '0'];
  }
  return label;
}

std::vector<Tick> linear_ticks(double low, double high, bool whole) {
  const double step = std::max(round_step(high - low), whole ? 1.0 : 0.0);
  const int decimals = std::max(0, -static_cast<int>(std::floor(std::log10(step) + 1e-9)));
  std::vector<Tick> ticks;
  for (const double value : multiples(step, low, high)) {
    if (value == 0) {
      ticks.push_back({0, "0"});
    } else if (decimals > 5 || step > 1e8) {
      ticks.push_back({value, fmt::format("{:.10g}", value)});
    } else if (step >= 5e5) {
      ticks.push_back({value, fmt::format("{:g}M", value / 1e6)});
    } else if (step >= 5e3) {
      ticks.push_back({value, fmt::format("{:g}k", value / 1e3)});
    } else {
      ticks.push_back({value, fmt::format("{:.{}f}", value, decimals)});
    }
  }
  return ticks;
}

}  // namespace

FittedAxis::FittedAxis(const Axis& axis, const std::vector<double>& values)
    : scale_(axis.scale), low_(std::numeric_limits<double>::infinity()), high_(-low_) {
  for (const double value : values) {
    const double place = position(value);
    if (!std::isfinite(place)) continue;
    low_ = std::min(low_, place);
    high_ = std::max(high_, place);
    whole_ = whole_ && value == std::round(value);
  }
  if (low_ > high_) low_ = high_ = 0;
  const bool from_zero = scale_ == Scale::linear && low_ == 0;
  const double room = margin * (high_ - low_);
  low_ = axis.low ? position(*axis.low) : low_ - (from_zero ? 0 : room);
  high_ = axis.high ? position(*axis.high) : high_ + room;
  if (!std::isfinite(high_ - low_)) low_ = high_ = 0;
  if (high_ - low_ <= 1e-9 * std::abs(low_)) {
    const double centre = axis.high ? high_ : low_;
    const double half = centre == 0 ? 1 : std::abs(centre) / 10;
    low_ = centre - half;
    high_ = centre + half;
  }
  whole_ = whole_ && high_ - low_ >= 2;
}

double FittedAxis::position(double value) const {
  if (scale_ == Scale::linear) return value;
  return scale_ == Scale::log2 ? std::log2(value) : std::log10(value);
}

double FittedAxis::share(double value) const { return (position(value) - low_) / (high_ - low_); }

std::vector<Tick> FittedAxis::ticks() const {
  if (scale_ == Scale::linear) return linear_ticks(low_, high_, whole_);
  const int base = scale_ == Scale::log2 ? 2 : 10;
  const double low = std::pow(base, low_);
  const double high = std::pow(base, high_);
  std::vector<Tick> ticks;
  if (base == 10 && high_ - low_ < 2) {
    for (const double exponent : multiples(1, low_ - 1, high_)) {
      for (const double factor : {1, 2, 5}) {
        const double value = factor * std::pow(10, exponent);
        if (value >= low && value <= high) ticks.push_back({value, fmt::format("{:g}", value)});
      }
    }
  } else {
    for (const double exponent : multiples(std::max(1.0, round_step(high_ - low_)), low_, high_)) {
      ticks.push_back({std::pow(base, exponent), power_label(base, static_cast<int>(exponent))});
    }
  }
  return ticks.size() < 2 ? linear_ticks(low, high, false) : ticks;
}

}  // namespace qcortex::host
