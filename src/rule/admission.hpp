#pragma once

#include <cstdint>

#include "rule/rule.hpp"
#include "rule/vector.hpp"

namespace qcortex::QCORTEX_KERNEL {

/// The contrast limit, raw in SampleFormat.
inline std::uint32_t longest_patch(Constant limit) {
  return limit >> (constant_fraction - SampleFormat::fraction);
}

/// No value of a patch admitted for learning is larger than this.
inline std::int32_t input_peak(const Settings& settings) {
  const Format format = settings.formats.input;
  const std::uint32_t longest = longest_patch(settings.contrast_limit);
  return saturate<std::int32_t>((longest >> (SampleFormat::fraction - format.fraction)) + 2,
                                largest(format));
}

/// Contrast gain control: scales a patch that is longer than the limit down to it, then rounds
/// it to the input format. A few strong patches would otherwise drown the rest of a window.
template <class Policy>
[[gnu::flatten]] int admit(const Rule<Policy>& rule, std::int16_t* samples, Use use) {
  constexpr int gain_fraction = 15;
  const int inputs = rule.inputs();
  const Constant limit = use == Use::learning ? rule.settings.contrast_limit : unlimited_contrast;
  const std::uint32_t longest = longest_patch(limit);
  const std::int64_t energy = sum_of_squares(samples, inputs);

  int saturated = 0;
  if (energy >= std::int64_t{INT16_MAX} * INT16_MAX) {
    for (int i = 0; i < inputs; ++i) saturated += magnitude(samples[i]) >= INT16_MAX ? 1 : 0;
  }
  std::int32_t gain = 1 << gain_fraction;
  if (energy > std::int64_t{longest} * longest) {
    gain = static_cast<std::int32_t>((longest << gain_fraction) / (root(energy) + 1));
    // With no limit asked for, the scaling is itself a loss of range.
    if (limit == unlimited_contrast) saturated = std::max(saturated, 1);
  }
  const Format format = rule.settings.formats.input;
  const bool as_given =
      format.bits == SampleFormat::bits && format.fraction == SampleFormat::fraction;
  if (as_given && gain == 1 << gain_fraction && saturated == 0) return 0;
  constexpr int fraction = SampleFormat::fraction + gain_fraction;
  if (sizeof(typename Policy::Operand) == 1 && format.rounding == Rounding::nearest &&
      attenuate(samples, inputs, gain, fraction - format.fraction, largest(format))) {
    return saturated;
  }
  const auto round = [&](Random noise, auto count) {
    return quantise(
        format, fraction, noise, count, [=](auto i) { return read(samples, i) * gain; },
        [=](auto i, auto raw) { write(samples, i, raw); });
  };
  // The noise follows from the patch itself, so a patch is admitted alike whenever it comes. It is
  // drawn for one value at a time, so lanes would only cost flash.
  const int clipped =
      format.rounding == Rounding::stochastic
          ? round(rule.noise(Draw::input, static_cast<std::uint32_t>(energy)), inputs)
          : round(Random(0), ragged(inputs));
  return std::max(saturated, clipped);
}

}  // namespace qcortex::QCORTEX_KERNEL
