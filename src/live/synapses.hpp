#pragma once

#include <algorithm>
#include <cstdint>
#include <span>

#include "live/sizes.hpp"
#include "rule/bus.hpp"

namespace qcortex::QCORTEX_KERNEL::live {

/// A row of 32-bit synapses for each neuron, with a value for each channel. The kernels take 16-bit
/// values, so each neuron publishes its row rounded, with a shift of its own.
class Synapses {
 public:
  static constexpr std::int32_t limit = LiveStart::limit;

  Synapses(const Sizes& sizes, Arena& arena)
      : sizes_(sizes),
        values_(arena.take<std::int32_t>(sizes.synapses())),
        published_(arena.take<std::int16_t>(sizes.neurons * padded(sizes.channels))),
        shifts_(arena.take<int>(sizes.neurons)) {}

  std::int32_t* row(int n) const { return values_ + n * sizes_.channels; }
  std::span<std::int32_t> all() const { return {values_, row(sizes_.neurons)}; }
  std::int16_t* published(int n) const { return published_ + n * padded(sizes_.channels); }
  int shift(int n) const { return shifts_[n]; }

  [[gnu::flatten, gnu::noinline]] void publish() {
    const int channels = sizes_.channels;
    for (int n = 0; n < sizes_.neurons; ++n) {
      const std::int32_t* values = row(n);
      std::int32_t digits = 0;
      for (int i = 0; i < channels; ++i) digits |= magnitude(values[i]);
      const int shift = shifts_[n] = std::max(width(digits) - sizes_.operand_bits, 0);
      std::int16_t* rounded = published(n);
      sweep(ragged(channels),
            [=](auto i) { write(rounded, i, round_shift(read(values, i), shift)); });
    }
  }

  /// Adds `sums` / 2^shift to neuron n's row.
  [[gnu::flatten, gnu::noinline]] void add(int n, const std::int32_t* sums, int shift) {
    std::int32_t* values = row(n);
    int clipped = 0;
    scale_row(sums, sizes_.channels, shift, limit, [&](auto i, auto change) {
      write(values, i, clip(i, read(values, i) + change, limit, clipped));
    });
  }

  /// Playback: each neuron j broadcasts its published row, and neuron n adds it to its own, times
  /// drives[n][j] / 2^fraction. `drives` and `traces` are left with anything in them.
  [[gnu::flatten, gnu::noinline]] void play(std::int32_t* drives, int fraction,
                                            const Bus::Memory& bus, std::int32_t* traces) {
    const int neurons = sizes_.neurons;
    const int stride = padded(sizes_.channels);
    const int* shifts = shifts_;
    const int top = *std::max_element(shifts, shifts + neurons);
    std::uint8_t drive_shifts[QCORTEX_LIVE_MAX_CHANNELS];
    for (int n = 0; n < neurons; ++n) {
      std::int32_t* own = drives + n * neurons;
      std::int32_t digits = 0;
      for (int j = 0; j < neurons; ++j) digits |= magnitude(own[j] >>= top - shifts[j]);
      drive_shifts[n] =
          static_cast<std::uint8_t>(std::max(width(digits) + 1 - sizes_.operand_bits, 0));
    }
    std::fill_n(traces, neurons * stride, 0);
    auto* tile = reinterpret_cast<std::int16_t*>(bus.drives);
    in_runs(0, neurons, block, [&](int first, int count) {
      Patch carriers[std::min<int>(block, QCORTEX_LIVE_MAX_CHANNELS)];
      for (int j = 0; j < count; ++j) carriers[j] = published(first + j);
      const Broadcast<std::int16_t> rows(bus.panel, sizes_.channels, {},
                                         {carriers, carriers + count});
      in_runs(0, neurons, group, [&](int leader, int members) {
        for (int n = 0; n < members; ++n) {
          const std::int32_t* own = drives + (leader + n) * neurons + first;
          const int shift = drive_shifts[leader + n];
          std::int16_t* rounded = tile + n * block;
          sweep(ragged(count),
                [=](auto j) { write(rounded, j, round_shift(read(own, j), shift)); });
        }
        rows.accumulate(tile, members, traces + leader * stride, stride);
      });
    });
    for (int n = 0; n < neurons; ++n) add(n, traces + n * stride, fraction - top - drive_shifts[n]);
  }

  /// The bits of the largest synapse on one channel.
  int column_width(int channel) const {
    std::int32_t digits = 0;
    for (int n = 0; n < sizes_.neurons; ++n) digits |= magnitude(row(n)[channel]);
    return width(digits);
  }

  /// Doubles the synapses on one channel if `octave` is 1, and halves them if it is -1.
  [[gnu::flatten, gnu::noinline]] void scale_column(int channel, int octave) {
    for (int n = 0; n < sizes_.neurons; ++n) {
      std::int32_t& value = row(n)[channel];
      value = octave > 0 ? 2 * saturate(value, limit / 2) : round_shift(value, 1);
    }
  }

 private:
  const Sizes& sizes_;
  std::int32_t* values_;
  std::int16_t* published_;
  int* shifts_;
};

}  // namespace qcortex::QCORTEX_KERNEL::live
