#pragma once

#include <cstdint>

#include "qcortex/fixed.hpp"

namespace qcortex {

/// Checkpoints store these numbers, so new objectives go at the end.
enum class Objective : std::uint8_t { cauchy, abs, exp, skewness, kurtosis, squares };
inline constexpr int objective_count = 6;

/// A constant of the rule, with 24 fraction bits.
using Constant = std::uint32_t;
inline constexpr int constant_fraction = 24;

constexpr Constant ratio(std::uint32_t numerator, std::uint32_t denominator) {
  return static_cast<Constant>(((std::uint64_t{numerator} << constant_fraction) + denominator / 2) /
                               denominator);
}

/// What the core knows of an objective. Its gradient is gain x <slope(a) x>.
struct ObjectiveDefinition {
  static constexpr int response_fraction = 10;
  static constexpr int slope_fraction = 20;

  const char* name;
  /// Null for `squares`, whose drive comes from lateral weights.
  std::int64_t (*slope)(std::int64_t response);
  Constant gain;
  /// Whether the slope stays within +-1. If not, the objective is a moment, which ignores the
  /// length of the weights, and needs more patches and more of their contrast.
  bool bounded;
  /// The power of the weights' length that divides the gradient.
  std::int8_t degree;
  Format drive_q16;
  Format drive_q8;
  Constant lambda;  ///< a strength at which the penalty works
};

const ObjectiveDefinition& definition(Objective objective);

/// The entry of the drive table for a raw `response`.
std::int32_t drive_for(Objective objective, std::int32_t response, Format response_format,
                       Format drive_format);

/// A flat neuron's slope, 3/16 a^3 up to a = 2.25, for a raw response (or several, in lanes).
/// Descending it has the linear part that climbing a bounded objective has, so playback cancels
/// the noise of that part between neurons of either kind.
inline constexpr int cube_fraction = 16;
template <class Value>
[[gnu::always_inline]] constexpr Value cube_slope(Value response, int response_fraction) {
  constexpr int fraction = ObjectiveDefinition::response_fraction;
  const Value a = saturate(response << (fraction - response_fraction), 9 << (fraction - 2));
  return round_shift(round_shift(a * a, fraction) * a * 3, 2 * fraction + 4 - cube_fraction);
}

}  // namespace qcortex
