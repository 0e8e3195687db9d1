#pragma once

#include <algorithm>
#include <cstdint>

#include "live/sizes.hpp"

namespace qcortex::QCORTEX_KERNEL::live {

/// What one channel did in one window, in counts.
struct Extent {
  std::int64_t range() const { return std::int64_t{highest} - lowest; }

  /// How far it strays from `centre`.
  std::int64_t reach(std::int64_t centre) const {
    return std::max(highest - centre, centre - lowest);
  }

  std::int32_t lowest;
  std::int32_t highest;
  std::int64_t mean;  ///< with 16 fraction bits
};

/// One sensor's offset, size and health. Sizes are in counts, with 8 fraction bits.
struct Channel {
  /// A channel is trusted after this many windows of life, and doubted after this many without.
  static constexpr int trusted = 64;
  static constexpr int doubted = 8;

  std::int32_t centre() const { return static_cast<std::int32_t>(round_shift(offset, 16)); }

  /// What the neurons learn about: 7/8 of the way to the window's own mean. Slow swings, as in raw
  /// EEG, would otherwise outweigh the sources. All the way, a slow hum would be lost.
  std::int32_t learning_centre(const Extent& extent) const {
    return static_cast<std::int32_t>(round_shift(offset + 7 * extent.mean, 19));
  }

  std::int64_t peak(const Extent& extent) const { return extent.reach(centre()); }

  /// Dead or railed.
  bool flat() const { return run == -doubted && still != 0; }

  bool silent(const Extent& extent) const {
    return extent.range() == 0 || 32 * (extent.range() << 8) < usual_range;
  }

  /// Far more than a converter's noise, but so far below the usual that the dither drowns it.
  bool drowned(const Extent& extent) const {
    return extent.range() >= 64 && extent.range() << 16 < usual_range;
  }

  /// Whether the window's peak is above the usual one, less `octaves`.
  bool loud(const Extent& extent, int octaves) const {
    return extent.range() != 0 && peak(extent) << (8 + octaves) > usual_peak;
  }

  /// Before a window is heard. An offset that is plainly wrong jumps, since it would otherwise
  /// drown the signal for as long as it took to creep there.
  void watch(const Extent& extent) {
    run = static_cast<std::int16_t>(silent(extent) ? std::clamp(run - 1, -doubted, -1)
                                                   : std::clamp(run + 1, 1, trusted));
    still = extent.range() == 0 ? 1 : 0;
    const std::int64_t error = distance(offset, extent);
    if (usual_peak == 0 ||
        (error > 2 * extent.range() << 16 && (error > 4 * usual_peak << 8 || run < -1))) {
      offset = extent.mean;
      slope = 0;
    }
  }

  /// Moves the usual sizes 2^-slowness of the way to the window's. A glitch counts for little.
  void weigh(const Extent& extent, int slowness) {
    const auto follow = [=](std::int64_t& usual, std::int64_t now) {
      usual = usual == 0 ? now : usual + ((std::min(now, 4 * usual + 256) - usual) >> slowness);
    };
    follow(usual_peak, peak(extent) << 8);
    follow(usual_range, extent.range() << 8);
  }

  /// After a window. With a slope of its own, the offset does not lag behind a steady drift.
  void drift(const Extent& extent) {
    const bool glitch = peak(extent) << 8 > 16 * usual_peak;
    const std::int64_t most = glitch ? 0 : (2 * usual_peak + 256) << 8;
    const std::int64_t error = std::clamp(extent.mean - offset, -most, most);
    slope = std::clamp(slope + round_shift(error, 8), -farthest, farthest);
    offset = std::clamp(offset + round_shift(error, 4) + slope, -farthest, farthest);
  }

  /// Takes up an earlier state, with whichever of the two offsets fits the window better.
  void return_to(Channel earlier, const Extent& extent) {
    if (distance(offset, extent) < distance(earlier.offset, extent)) earlier.offset = offset;
    *this = earlier;
    slope = 0;
  }

  /// The exponent at which the usual peak has LiveStart::peak_bits bits.
  int fitting_exponent() const { return width(usual_peak) - 8 - LiveStart::peak_bits; }

  bool sound() const {
    constexpr std::int64_t largest = std::int64_t{1} << 40;
    return offset >= -farthest - (1 << 16) && offset <= farthest && slope >= -farthest &&
           slope <= farthest && usual_peak >= 0 && usual_peak <= largest && usual_range >= 0 &&
           usual_range <= largest && exponent >= LiveStart::least_exponent &&
           exponent <= LiveStart::most_exponent;
  }

  std::int64_t offset;  ///< in counts, with 16 fraction bits
  std::int64_t slope;   ///< the same, for each window
  std::int64_t usual_peak;
  std::int64_t usual_range;
  std::int32_t exponent;  ///< the neurons hear it in units of 2^exponent counts
  std::int16_t run;       ///< windows in a row that were alive, or minus those that were silent
  std::int16_t still;     ///< 1 if the last window held one value

 private:
  static constexpr std::int64_t farthest = std::int64_t{INT32_MAX} << 16;

  static std::int64_t distance(std::int64_t from, const Extent& extent) {
    return std::max(extent.mean - from, from - extent.mean);
  }
};

}  // namespace qcortex::QCORTEX_KERNEL::live
