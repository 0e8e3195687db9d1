#pragma once

#include <cstdint>

#include "qcortex/archive.hpp"
#include "qcortex/settings.hpp"

namespace qcortex {

/// Kurtosis and squared skewness have this many fraction bits.
inline constexpr int shape_fraction = 8;

/// What the neurons tell the layer after an update, added up.
struct Survey {
  std::uint32_t undecided = 0;  ///< how many respond nearly as they would to Gaussian noise
  std::uint32_t contrast = 0;   ///< the sum of their distances from that, each at most 2
  std::uint32_t restless = 0;   ///< how many have steps far above the floor
  int gradient_bits = 0;        ///< of the length of the longest gradient, in the trace's format
};

/// The layer's one clock, which sets the floor under the steps and the windows in an update.
///
///     anneal   The floor falls linearly.
///     search   On the way, undecided neurons look for sparse sources and flat
///              ones in turn, each turn (a tide) for as long as it finds any. The age waits for
///              them.
///     fine     The floor keeps halving, and updates span more and more windows.
///
/// A change of the world sets the age back.
struct Schedule {
  std::uint32_t age = 0;     ///< in updates
  std::uint32_t span = 1;    ///< the windows in the present update
  std::uint32_t waited = 0;  ///< how many of them have ended
  std::uint32_t peak = 0;    ///< the greatest contrast of the fine phase
  std::uint16_t fewest = 0;  ///< the fewest undecided neurons of this tide
  std::uint16_t level = 0;   ///< 16 times the usual gradient bits of the fine phase
  std::uint8_t idle = 0;     ///< the updates since `fewest` fell
  std::uint8_t tide = 0;     ///< even ones seek sparse sources
  std::uint8_t searching = 0;
  std::uint8_t setbacks = 0;

  /// Adds a neuron with this excess kurtosis to `survey`.
  void count(Survey& survey, std::int32_t excess) const;
  /// The mean step above which a neuron is restless.
  Constant restless_step(const Settings& settings) const;
  /// Ends an update.
  void advance(const Settings& settings, const Survey& survey);
  /// The excess kurtosis under which a neuron is to seek a flat source.
  std::int32_t flat_below(bool is_flat) const;
  /// The same for a mild source, if its responses are not skewed.
  std::int32_t mild_below(const Settings& settings) const;

  bool in_fine_phase(const Settings& settings) const {
    return settings.fine != 0 && age >= settings.anneal;
  }

  /// Whether learning has converged: as far as the rows of a file allow or, on an endless stream,
  /// as far as those heard so far do.
  bool finished(const Settings& settings) const;
  /// The windows until then, if no search or setback comes between.
  std::uint64_t windows_left(const Settings& settings) const;

  /// A checkpoint of version 1 has no schedule, and goes by its count of `updates`.
  bool transfer(Archive& archive, const Settings& settings, std::uint64_t updates);
};

}  // namespace qcortex
