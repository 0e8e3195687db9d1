#pragma once

// The paper's decorrelation term, -lambda sum CC^2 - sum (1 - sd)^2. On white input a neuron's sd
// is the length n of its weights, and CC_ij is u_i . u_j for their directions u. Only signs count,
// so each neuron multiplies its gradient by n / (4 lambda), which leaves
//
//   n / (4 lambda) (sparseness gradient + 2 (1 - n) u_i)  -  sum_j CC_ij u_j  +  (sum_j CC_ij^2)
//   u_i
//
// The middle term is a playback. The other two are computed here.

#include <algorithm>
#include <cstdint>

#include "rule/rule.hpp"
#include "rule/trace.hpp"

namespace qcortex::QCORTEX_KERNEL {

inline constexpr int penalty_fraction = overlap_fraction + WeightFormat::fraction;

inline void start_penalty(const Settings& settings, const std::int16_t* weights,
                          std::int16_t* direction, Trace& trace) {
  // The fraction bits of each quantity.
  constexpr int unit = WeightFormat::fraction;  // lengths and directions
  constexpr int reciprocal = 30;                // 1 / n
  constexpr int factor = 16;                    // the gain and the strength
  constexpr int gradient = 22;                  // the mean trace, and the neuron's own terms

  constexpr std::int64_t one = 1 << unit;
  const ObjectiveDefinition& objective = definition(settings.objective);
  const int stride = padded(settings.inputs);
  const std::int64_t length = root(dot(weights, weights, stride)) + 1;
  const std::int64_t inverse = (one << reciprocal) / length;
  for (int i = 0; i < stride; ++i) {
    direction[i] = saturate16(round_shift(weights[i] * inverse, reciprocal));
  }
  if (!objective.bounded) trace.project_out(direction);

  // The length counts as at least 1/4, so the gain stays under 2^27.
  std::int64_t gain = objective.gain >> (constant_fraction - factor);
  for (int power = 0; power < objective.degree; ++power) {
    gain = gain * one / std::max(length, one / 4);
  }
  // n / (4 lambda), under 2^25.
  const std::int64_t strength =
      (length << (constant_fraction + factor - unit)) / 4 / settings.lambda;
  const int up = gradient - settings.formats.trace.fraction;
  trace.fill([=, window = settings.window](int i, std::int32_t sum) {
    const std::int64_t mean = saturate((std::int64_t{sum} << up) / window, INT32_MAX);
    const std::int64_t own = round_shift(mean * gain, factor) +
                             round_shift(2 * (one - length) * direction[i], 2 * unit - gradient);
    return saturate(
        round_shift(saturate(own, INT32_MAX) * strength, gradient + factor - penalty_fraction),
        1 << 29);
  });
}

inline void add_radial_term(std::uint64_t squared_correlations, const std::int16_t* direction,
                            Trace& trace) {
  const auto total = static_cast<std::int64_t>(squared_correlations);
  trace.fill([=](int i, std::int32_t old) {
    return saturate(old + round_shift(total * direction[i], overlap_fraction), INT32_MAX);
  });
}

}  // namespace qcortex::QCORTEX_KERNEL
