#include "qcortex/objective.hpp"

#include <array>

namespace qcortex {
namespace {

// Responses have 10 fraction bits, so squares and slopes have 20.
constexpr std::int64_t one = std::int64_t{1} << ObjectiveDefinition::slope_fraction;

/// exp(-t) with 30 fraction bits: a series for t / 256, squared eight times.
std::int64_t decay(std::int64_t t) {
  if (t > 16 * one) return 0;
  const std::int64_t part = t * 4;
  std::int64_t value = (std::int64_t{1} << 30) - part + round_shift(part * part, 31);
  for (int i = 0; i < 8; ++i) value = round_shift(value * value, 30);
  return value;
}

std::int64_t cauchy_slope(std::int64_t a) { return -(a << 31) / (one + a * a); }
std::int64_t abs_slope(std::int64_t a) { return -saturate(a, 1) * one; }
std::int64_t exp_slope(std::int64_t a) { return -a * decay(a * a) / (one / 2); }
std::int64_t square(std::int64_t a) { return a * a; }
std::int64_t cube(std::int64_t a) { return a * a * a / 1024; }

constexpr std::array<ObjectiveDefinition, objective_count> definitions{{
    {"cauchy", cauchy_slope, ratio(1, 1), true, 0, {8, 6}, {5, 3}, ratio(3, 100)},
    {"abs", abs_slope, ratio(1, 1), true, 0, {8, 6}, {5, 3}, ratio(3, 100)},
    {"exp", exp_slope, ratio(1, 1), true, 0, {8, 6}, {5, 3}, ratio(3, 100)},
    {"skewness", square, ratio(3, 10), false, 3, {16, 4}, {8, 1}, ratio(2, 10)},
    {"kurtosis", cube, ratio(4, 10), false, 4, {16, 0}, {8, -2}, ratio(1, 2)},
    {"squares", nullptr, ratio(8, 1), false, 0, {16, 4}, {8, 2}, ratio(1, 1)},
}};

}  // namespace

const ObjectiveDefinition& definition(Objective objective) {
  return definitions[static_cast<int>(objective)];
}

std::int32_t drive_for(Objective objective, std::int32_t response, Format response_format,
                       Format drive_format) {
  // Held to +-1024, so that a cube fits in 64 bits.
  const std::int32_t a = saturate(
      response << (ObjectiveDefinition::response_fraction - response_format.fraction), 1 << 20);
  const std::int64_t slope = definition(objective).slope(a);
  const int shift = ObjectiveDefinition::slope_fraction - drive_format.fraction;
  // Ties go away from zero, so that an odd slope gives an odd table.
  const std::uint32_t half = (std::uint32_t{1} << (shift - 1)) - (slope < 0 ? 1 : 0);
  const std::uint32_t bias = drive_format.rounding == Rounding::truncate ? 0 : half;
  return saturate((slope + bias) >> shift, largest(drive_format));
}

}  // namespace qcortex
