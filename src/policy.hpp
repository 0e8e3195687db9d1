#pragma once

#include <cstdint>

#include "qcortex/settings.hpp"

namespace qcortex {

// The rule is written once, over a policy of formats. `Operand` is what the kernels multiply
// while patches are presented.

template <class OperandType, class ResponseFormat>
struct Preset {
  using Operand = OperandType;
  /// Whether the penalty, `squares`, rounded traces and the observer are compiled in.
  static constexpr bool general = false;
  static constexpr bool byte_weights = sizeof(Operand) == 1;
  static constexpr ResponseFormat response{};
  static constexpr WeightFormat weight{};
  static constexpr Fixed<16, 14> step{};

  explicit Preset(const Formats& /*formats*/) {}

  static bool covers(const Settings& settings) {
    const Formats& f = settings.formats;
    constexpr int operand_bits = 8 * sizeof(Operand);
    return settings.objective != Objective::squares &&
           settings.decorrelation == Decorrelation::constraint && f.byte_weights == byte_weights &&
           f.input.bits <= operand_bits && f.drive.bits <= operand_bits &&
           f.response == response.format && f.weight == weight.format && f.step == step.format &&
           f.trace.bits == 32 && f.trace.fraction == f.input.fraction + f.drive.fraction;
  }
};

using Q16 = Preset<std::int16_t, Fixed<11, 5>>;
using Q8 = Preset<std::int8_t, Fixed<8, 4>>;

struct General : Formats {
  using Operand = std::int16_t;
  static constexpr bool general = true;

  explicit General(const Formats& formats) : Formats(formats) {}

  static bool covers(const Settings& /*settings*/) { return true; }
};

/// Whether `find_fault` finds none. Firmware that only asks this does not link the messages.
bool is_sound(const Settings& settings);

struct Engine;

/// The rule for one kernel and policy. engines/ compiles each.
template <class Kernel, class Policy>
Engine engine_of();

}  // namespace qcortex
