#pragma once

#include <algorithm>
#include <atomic>
#include <cstdint>

#include "live/channel.hpp"
#include "live/synapses.hpp"

namespace qcortex::QCORTEX_KERNEL::live {

/// The filters and patterns in counts, as frozen.h applies them. There are two copies, and one
/// store of a pointer swaps them, so an interrupt never sees half of an update.
class Outlet {
 public:
  Outlet(const Sizes& sizes, Arena& arena)
      : sizes_(sizes), scratch_(arena.take<std::int32_t>(sizes.channels)) {
    for (qcortex_live_filters& copy : copies_) {
      copy = {take(arena, sizes.neurons, sizes.channels),
              take(arena, sizes.channels, sizes.neurons)};
    }
  }

  const qcortex_live_filters& latest() const { return *latest_.load(std::memory_order_acquire); }

  /// The filters leave out each channel for which `muted(i)`.
  template <class Muted>
  void publish(const Synapses& weights, const Synapses& patterns, const Channel* channels,
               Muted muted) {
    const qcortex_live_filters& spare = copies_[&latest() == copies_ ? 1 : 0];
    const int count = sizes_.channels;
    int least = LiveStart::most_exponent;
    for (int i = 0; i < count; ++i) least = std::min<int>(least, channels[i].exponent);
    for (int i = 0; i < count; ++i) scratch_[i] = channels[i].exponent - least;
    write_filters(spare.filters, weights, least);
    std::int32_t* centres = scratch_;
    for (int i = 0; i < count; ++i) {
      centres[i] = channels[i].centre();
      if (!muted(i)) continue;
      for (int n = 0; n < sizes_.neurons; ++n) writable(spare.filters.entries)[n * count + i] = 0;
    }
    write_offsets(spare.filters, centres);
    write_patterns(spare.patterns, patterns, channels);
    latest_.store(&spare, std::memory_order_release);
  }

 private:
  static qcortex_matrix take(Arena& arena, int rows, int columns) {
    return {rows, columns, arena.take<std::int32_t>(rows * columns), arena.take<std::int64_t>(rows),
            arena.take<std::uint8_t>(rows)};
  }

  template <class Value>
  static Value* writable(const Value* values) {
    return const_cast<Value*>(values);
  }

  /// Each row is as large as frozen.h allows, which leaves bits for the loudest channels.
  [[gnu::noinline]] void write_filters(const qcortex_matrix& out, const Synapses& weights,
                                       int least) {
    const int count = sizes_.channels;
    const std::int32_t* gaps = scratch_;
    const int plain = LiveStart::weight_fraction - QCORTEX_LIVE_FRACTION + least;
    for (int n = 0; n < sizes_.neurons; ++n) {
      const std::int32_t* row = weights.row(n);
      std::int32_t digits = 0;
      for (int i = 0; i < count; ++i) digits |= magnitude(row[i]) >> gaps[i];
      const int up =
          std::min(30 - sizes_.channel_bits - width(digits), QCORTEX_MAX_MATRIX_SHIFT - plain);
      std::int32_t* entries = writable(out.entries) + n * count;
      for (int i = 0; i < count; ++i) {
        const int shift = gaps[i] - up;
        entries[i] = row[i] << std::max(-shift, 0) >> std::max(shift, 0);
      }
      writable(out.shifts)[n] = static_cast<std::uint8_t>(plain + up);
    }
  }

  [[gnu::noinline]] static void write_offsets(const qcortex_matrix& out,
                                              const std::int32_t* centres) {
    const std::int32_t* entries = out.entries;
    for (int n = 0, count = out.columns; n < out.rows; ++n, entries += count) {
      std::int64_t sum = 0;
      for (int i = 0; i < count; ++i) sum += std::int64_t{entries[i]} * centres[i];
      writable(out.offsets)[n] = (std::int32_t{1} << (out.shifts[n] - 1)) - sum;
    }
  }

  [[gnu::noinline]] void write_patterns(const qcortex_matrix& out, const Synapses& patterns,
                                        const Channel* channels) {
    const int neurons = sizes_.neurons;
    const int count = sizes_.channels;
    for (int i = 0; i < count; ++i) {
      const int plain = LiveStart::pattern_fraction + QCORTEX_LIVE_FRACTION - channels[i].exponent;
      const int shift = std::min<int>(plain - sizes_.channel_bits - 1, QCORTEX_MAX_MATRIX_SHIFT);
      const std::int32_t* column = patterns.row(0) + i;
      std::int32_t* entries = writable(out.entries) + i * neurons;
      for (int n = 0; n < neurons; ++n) entries[n] = column[n * count] >> (plain - shift);
      writable(out.offsets)[i] =
          (std::int64_t{channels[i].centre()} << shift) + (std::int32_t{1} << (shift - 1));
      writable(out.shifts)[i] = static_cast<std::uint8_t>(shift);
    }
  }

  const Sizes& sizes_;
  std::int32_t* scratch_;  ///< working space, with a value for each channel
  qcortex_live_filters copies_[2];
  std::atomic<const qcortex_live_filters*> latest_{copies_};
};

}  // namespace qcortex::QCORTEX_KERNEL::live
