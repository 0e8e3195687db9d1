#pragma once

#include <array>
#include <cmath>
#include <cstdint>
#include <string>

#include "host_tools/model/design.hpp"
#include "host_tools/support/matrix.hpp"

namespace qcortex::host {

/// The smallest and the largest magnitude that `format` holds.
inline double unit(Format format) { return std::ldexp(1.0, -format.fraction); }
inline double reach(Format format) { return largest(format) * unit(format); }

/// Whether each product of a drive and an input enters the trace unrounded.
bool has_whole_products(const Formats& formats);

/// Bits and fraction bits, as --bits takes them.
std::string format_name(Format format);

/// The options of `learn` that give `formats`.
std::string format_options(const Formats& formats);

/// The weight, the step, the trace and two bits for the last sign, packed.
double bytes_per_synapse(const Formats& formats);

/// `formats` with one signal as it is in `donor`.
Formats with_signal(Formats formats, const Quantity& signal, const Formats& donor);

/// The magnitudes that a signal was asked to hold, against those that its format can.
struct Range {
  static constexpr int lowest_octave = -24;

  /// Counts values as they were before rounding.
  void add(const Matrix& exact);
  /// The octave in which `share` of the values other than zero is reached.
  int octave_at(double share) const;

  Format format{};
  /// Entry k counts magnitudes from 2^(lowest_octave + k) to twice that. The ends take the rest.
  std::array<std::uint64_t, 72> octaves{};
  std::uint64_t count = 0;
  std::uint64_t saturated = 0;
  std::uint64_t underflowed = 0;  ///< not zero, but under half a unit
  double peak = 0;
};

/// In the order of `quantities`.
using Ranges = std::array<Range, quantities.size()>;

/// Formats that span what was seen, and resolve a typical value.
Formats propose_formats(const Ranges& ranges, const Settings& settings);

}  // namespace qcortex::host
