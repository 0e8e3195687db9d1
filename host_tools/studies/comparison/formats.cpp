#include "host_tools/studies/comparison/formats.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <bit>
#include <numeric>
#include <span>

namespace qcortex::host {
namespace {

int product_fraction(const Formats& f) { return f.input.fraction + f.drive.fraction; }

/// Such traces have no format of their own: they follow the inputs and the drives.
bool has_whole_traces(const Formats& f) { return f.trace.bits == 32 && has_whole_products(f); }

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

bool has_whole_products(const Formats& f) { return f.trace.fraction == product_fraction(f); }

std::string format_name(Format format) {
  return fmt::format("{}.{}", int{format.bits}, int{format.fraction});
}

std::string format_options(const Formats& formats) {
  std::string options = formats.byte_weights ? "--precision q8" : "--precision q16";
  for (const Quantity& signal : quantities) {
    const Format format = formats.*signal.format;
    options += fmt::format(" --bits {}={}", signal.name, format_name(format));
    if (format.rounding == Rounding::nearest) continue;
    options += fmt::format(" --rounding {}={}", signal.name,
                           rounding_names[static_cast<std::size_t>(format.rounding)]);
  }
  return options;
}

double bytes_per_synapse(const Formats& f) {
  return (f.weight.bits + f.step.bits + f.trace.bits + 2) / 8.0;
}

Formats with_signal(Formats formats, const Quantity& signal, const Formats& donor) {
  const bool whole = has_whole_traces(signal.format == &Formats::trace ? donor : formats);
  formats.*signal.format = donor.*signal.format;
  if (signal.format == &Formats::weight) formats.byte_weights = donor.byte_weights;
  if (whole || formats.trace.fraction > product_fraction(formats)) {
    formats.trace.fraction = static_cast<std::int8_t>(product_fraction(formats));
  }
  return formats;
}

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
