#pragma once

#include <algorithm>
#include <cstdint>

#include "qcortex/settings.hpp"
#include "rule/vector.hpp"

namespace qcortex::QCORTEX_KERNEL {

/// A synapse's raw step, at most 2^13, above its last sign plus one in the low two bits.
using StepAndSign = std::uint16_t;

constexpr auto step_and_sign(auto step, auto last_sign) { return step * 4 + last_sign + 1; }
constexpr auto step_of(auto both) { return both >> 2; }
constexpr auto last_sign_of(auto both) { return (both & 3) - 1; }

/// A constant as a raw step. It is at least one unit, because a step of zero could never grow.
inline std::int32_t raw_step(Constant value, Format format) {
  const auto raw =
      round_shift(static_cast<std::int32_t>(value), constant_fraction - format.fraction);
  return std::clamp<std::int32_t>(raw, 1, largest(format));
}

/// The RPROP rule for one update.
class Rprop {
 public:
  static constexpr int factor_fraction = 14;

  Rprop(const Settings& settings, Constant floor)
      : growth_(factor(settings.growth)),
        shrink_(factor(settings.shrink)),
        least_growth_(factor(settings.growth) > one ? 1 : 0),
        floor_(raw_step(floor, settings.formats.step)),
        ceiling_(raw_step(settings.ceiling, settings.formats.step)),
        moves_on_reversal_(settings.reversal == Reversal::move ? 1 : 0),
        undoes_(settings.reversal == Reversal::undo ? 1 : 0) {}

  /// Adapts the step of `synapse` to the gradient's `direction`, and returns the raw move.
  /// `round` drops `factor_fraction` bits.
  template <class Value, class Round>
  Value adapt(Value& synapse, Value direction, Round round) const {
    const Value old = step_of(synapse);
    const Value agreement = direction * last_sign_of(synapse);
    // Rounding alone would keep a step of a few units from ever growing.
    const Value adapted =
        agreement > 0   ? at_most(at_least(round(old * growth_), old + least_growth_), ceiling_)
        : agreement < 0 ? round(old * shrink_)
                        : old;
    const Value step = at_least(adapted, floor_);
    const Value kept = agreement < 0 ? direction * moves_on_reversal_ : direction;
    synapse = step_and_sign(step, kept);
    return direction * (agreement < 0 ? step * moves_on_reversal_ + old * undoes_ : step);
  }

 private:
  static constexpr std::int32_t one = 1 << factor_fraction;

  static std::int32_t factor(Constant value) {
    return round_shift(static_cast<std::int32_t>(value), constant_fraction - factor_fraction);
  }

  Uniform growth_;
  Uniform shrink_;
  Uniform least_growth_;
  std::int32_t floor_;
  std::int32_t ceiling_;
  Uniform moves_on_reversal_;
  Uniform undoes_;
};

}  // namespace qcortex::QCORTEX_KERNEL
