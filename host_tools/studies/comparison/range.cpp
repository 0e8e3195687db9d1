#include "host_tools/studies/comparison/range.hpp"

#include <algorithm>
#include <bit>
#include <cmath>
#include <numeric>
#include <span>

#include "host_tools/studies/comparison/formats.hpp"

namespace qcortex::host {
namespace {

/// floor(log2(size)), without a call for each of millions of values.
int octave_of(double size) {
  return static_cast<int>(std::bit_cast<std::uint64_t>(size) >> 52) - 1023;
}

/// Holds magnitudes under 2^(octave + 1). If that takes too many bits, the fraction gives way.
Format spanning(int octave, int fraction, int most_bits) {
  const int bits = std::clamp(octave + 2 + fraction, 2, most_bits);
  return {static_cast<std::int8_t>(bits),
          static_cast<std::int8_t>(std::min(fraction, bits - octave - 2))};
}

}  // namespace

void Range::add(const Matrix& exact) {
  const double too_small = unit(format) / 2;
  const double too_large = reach(format) + unit(format) / 2;
  for (const double value : std::span(exact.data(), exact.size())) {
    if (value == 0) continue;
    const double size = std::abs(value);
    ++octaves[std::clamp<int>(octave_of(size) - lowest_octave, 0, octaves.size() - 1)];
    saturated += size >= too_large ? 1 : 0;
    underflowed += size < too_small ? 1 : 0;
    peak = std::max(peak, size);
  }
  count += exact.size();
}

int Range::octave_at(double share) const {
  const double wanted = share * std::reduce(octaves.begin(), octaves.end());
  if (wanted == 0) return 0;
  int entry = 0;
  for (std::uint64_t seen = octaves[0]; seen < wanted;) seen += octaves[++entry];
  return lowest_octave + entry;
}

Formats propose_formats(const Ranges& ranges, const Settings& settings) {
  const auto& [inputs, responses, drives, traces, weights, steps] = ranges;
  // A moment lives on the tails, so nothing of them may be cut off.
  const double covered = definition(settings.objective).bounded ? 0.999 : 1;
  const auto for_patches = [=](const Range& range, int least_fraction, int most_fraction) {
    const int fraction = std::clamp(2 - range.octave_at(0.5), least_fraction, most_fraction);
    return spanning(std::min(range.octave_at(covered), 14 - least_fraction), fraction, 16);
  };
  Formats f = settings.formats;
  f.input = for_patches(inputs, 0, SampleFormat::fraction);
  f.response = for_patches(responses, 0, ObjectiveDefinition::response_fraction);
  f.drive = for_patches(drives, -8, 14);
  // Whole products, and a spare bit for what a trace reaches before its window ends.
  f.trace =
      spanning(std::min(traces.octave_at(1) + 1, 38), f.input.fraction + f.drive.fraction, 32);
  // The smallest step must still move a weight.
  const int finest = std::clamp(-octave_of(real(settings.last_floor)), 1, WeightFormat::fraction);
  f.weight = spanning(std::min(weights.octave_at(1), 0), finest, 16);
  f.step = spanning(std::min(steps.octave_at(1), -1), finest, 16);
  return f;
}

}  // namespace qcortex::host
