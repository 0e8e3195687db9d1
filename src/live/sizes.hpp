#pragma once

#include <algorithm>
#include <bit>
#include <cstdint>

#include "qcortex/fixed.hpp"
#include "qcortex/live.hpp"
#include "rule/arena.hpp"
#include "rule/vector.hpp"

namespace qcortex::QCORTEX_KERNEL::live {

/// The number of binary digits of a value that is not negative.
[[gnu::always_inline]] constexpr int width(std::int32_t value) {
  return static_cast<int>(std::bit_width(static_cast<std::uint32_t>(value)));
}

[[gnu::always_inline]] constexpr int width(std::int64_t value) {
  return static_cast<int>(std::bit_width(static_cast<std::uint64_t>(value)));
}

/// Hands `store(i, value)` each of `count` values, divided by 2^shift to nearest and saturated. The
/// shift may have either sign.
template <class Store>
[[gnu::always_inline]] inline void scale_row(const std::int32_t* values, int count, int shift,
                                             std::int32_t limit, Store store) {
  int clipped = 0;
  if (shift > 0) {
    const int down = std::min(shift, 30) - 1;
    sweep(ragged(count),
          [&](auto i) { store(i, clip(i, ((read(values, i) >> down) + 1) >> 1, limit, clipped)); });
  } else {
    const int up = std::min(-shift, width(limit) - 1);
    sweep(ragged(count), [&](auto i) { store(i, saturate(read(values, i), limit >> up) << up); });
  }
}

/// What follows from the settings.
struct Sizes {
  explicit Sizes(LiveSettings settings)
      : channels(settings.channels),
        neurons(settings.neurons),
        window(live_window(neurons)),
        window_bits(width(std::int32_t{window}) - 1),
        channel_bits(width(std::int32_t{channels - 1})),
        operand_bits(std::min(14, (31 - channel_bits) / 2)) {}

  int synapses() const { return neurons * channels; }
  int pairs() const { return neurons * neurons; }

  int channels;
  int neurons;
  int window;
  int window_bits;
  int channel_bits;
  /// Why no kernel overflows in responding or in playback: it adds at most 2^channel_bits products
  /// of a value under 2^operand_bits and one of at most that.
  int operand_bits;
};

}  // namespace qcortex::QCORTEX_KERNEL::live
