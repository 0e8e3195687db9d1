#include "host_tools/model/word_length.hpp"

#include <algorithm>
#include <cmath>

namespace qcortex::host {
namespace {

/// The magnitude that a quantity should reach, and the finest fraction that the core allows it.
struct Need {
  double range;
  int finest;
};

double range_of(Format format) { return std::ldexp(1, format.bits - 1 - format.fraction); }

/// `chosen` already holds the formats of the quantities before this one.
Need need(Format Formats::*quantity, int bits, const Settings& s, const Formats& chosen) {
  const bool bounded = definition(s.objective).bounded;
  // Short words gain more from resolution than from the tails.
  const double activity =
      std::min((bounded ? 1 : 4) * std::max(2.0, std::exp2(bits / 2 - 1)), 128.0);
  const double drive = bounded ? 1 : range_of(s.formats.drive);
  if (quantity == &Formats::input) return {activity, SampleFormat::fraction};
  if (quantity == &Formats::response) return {activity, ObjectiveDefinition::response_fraction};
  if (quantity == &Formats::drive) return {drive, 14};
  if (quantity == &Formats::trace) {
    const double per_patch = bits < 12 ? 0.25 : bits < 16 ? 0.5 : 1;
    return {s.window * (bounded ? per_patch : 64), chosen.input.fraction + chosen.drive.fraction};
  }
  if (quantity == &Formats::weight) return {bits < 16 ? 1.0 : 2.0, WeightFormat::fraction};
  return {real(s.ceiling), WeightFormat::fraction};
}

}  // namespace

Formats with_word_lengths(const Settings& preset, const WordLengths& wanted) {
  Formats formats = preset.formats;
  for (std::size_t i = 0; i < quantities.size(); ++i) {
    Format& format = formats.*quantities[i].format;
    const int bits = wanted[i].bits.value_or(format.bits);
    // Traces follow the products that they add up.
    const bool moves = bits != format.bits || quantities[i].format == &Formats::trace;
    const Need needed = need(quantities[i].format, bits, preset, formats);
    const int fitting = bits - 1 - static_cast<int>(std::ceil(std::log2(needed.range)));
    const bool signed_fraction =
        quantities[i].format == &Formats::drive || quantities[i].format == &Formats::trace;
    const int suited = bits == 32
                           ? needed.finest
                           : std::min(std::max(fitting, signed_fraction ? -8 : 0), needed.finest);
    format = {
        static_cast<std::int8_t>(bits),
        static_cast<std::int8_t>(wanted[i].fraction.value_or(moves ? suited : format.fraction)),
        wanted[i].rounding.value_or(format.rounding)};
  }
  return formats;
}

}  // namespace qcortex::host
