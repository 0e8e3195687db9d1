#pragma once

// For the DSP extension of the Cortex-M4, M7 and M33, whose SMLAD adds two 16-bit products at once.
// portable/kernel.hpp states the contract.

#include <cstddef>
#include <cstdint>
#include <span>

#include "kernels/drive_table.hpp"
#include "kernels/smlad/lanes.hpp"
#include "kernels/smlad/products.hpp"
#include "qcortex/learner.hpp"

namespace qcortex::QCORTEX_KERNEL {

/// A larger block would be faster, but its panel would not fit beside 99 x 99 synapses in 128 KB.
inline constexpr int block = 16;
inline constexpr int group = 4;
inline constexpr int lane = 4;
inline constexpr std::size_t alignment = 8;

template <class Operand>
class Broadcast {
  static_assert(sizeof(Operand) == 2);

 public:
  /// A panel of probes, and one of carriers.
  static constexpr std::size_t bytes(int inputs) { return sizeof(Pair) * 2 * panel_words(inputs); }

  Broadcast(std::byte* memory, int inputs, std::span<const Patch> probes,
            std::span<const Patch> carriers)
      : probes_(reinterpret_cast<Pair*>(memory)),
        carriers_(probes_ + panel_words(inputs)),
        quads_(quads(inputs)),
        probe_count_(static_cast<int>(probes.size())),
        carrier_room_(carriers.size() > block / 2 ? block : block / 2) {
    pack_probes(probes, inputs);
    if (!carriers.empty()) pack_carriers(carriers, inputs);
  }

  void respond(const Operand* weights, int stride, int neurons, std::int32_t* sums) const {
    const int odd = (stride - 1U) % 48 + 1;
    for (; neurons > 0; --neurons, weights += stride, sums += block) {
      respond_to_probes(probes_, weights, sums, sums + (probe_count_ + 3) / 4 * 4, weights + odd,
                        weights + stride);
    }
  }

  void accumulate(const Operand* drives, int neurons, std::int32_t* traces, int stride) const {
    const auto add = carrier_room_ == block ? accumulate_sixteen : accumulate_eight;
    for (; neurons > 0; --neurons, drives += block, traces += stride) {
      add(carriers_, traces, drives, traces + stride);
    }
  }

 private:
  static constexpr int quads(int inputs) { return (inputs + 3) / 4; }
  static constexpr int panel_words(int inputs) { return 2 * quads(inputs) * block; }

  /// For each four probes and each pair of inputs, a word of each probe. What lies beyond a probe
  /// meets the zeros that pad the weights.
  void pack_probes(std::span<const Patch> probes, int inputs) {
    for (int p = 0; p < probe_count_; ++p) {
      Pair* word = probes_ + p / 4 * 8 * quads_ + p % 4;
      Patch values = probes[p];
      for (const Patch end = values + inputs / 4 * 4; values != end; values += 4, word += 8) {
        word[0] = load_pair(values);
        word[4] = load_pair(values + 2);
      }
      for (int i = 0; i < inputs % 4; ++i) {
        __builtin_memcpy(reinterpret_cast<std::int16_t*>(word + i / 2 * 4) + i % 2, values + i, 2);
      }
    }
  }

  /// For each four inputs and each pair of carriers, a word for each input. Zeros fill the rest.
  void pack_carriers(std::span<const Patch> carriers, int inputs) {
    const int count = static_cast<int>(carriers.size());
    const int step = 2 * carrier_room_;
    for (int p = 0; p < carrier_room_; p += 2) {
      Pair* words = carriers_ + 2 * p;
      const Patch first = carriers[p < count ? p : 0];
      const Patch second = carriers[p + 1 < count ? p + 1 : 0];
      const Pair present = p + 1 < count ? 0xffffffff : p < count ? 0xffff : 0;
      int i = 0;
      for (; i + 4 <= inputs; i += 4, words += step) {
#pragma GCC unroll 2
        for (int k = 0; k < 4; k += 2) {
          const Pair a = load_pair(first + i + k);
          const Pair b = load_pair(second + i + k);
          words[k] = low_halves(a, b) & present;
          words[k + 1] = high_halves(a, b) & present;
        }
      }
      for (; i < 4 * quads_; ++i) {
        *words++ = i < inputs ? low_halves(first[i], second[i]) & present : 0;
      }
    }
  }

  Pair* probes_;
  Pair* carriers_;
  int quads_;
  int probe_count_;
  int carrier_room_;
};

template <class Operand>
[[gnu::always_inline]] inline bool look_up(const DriveTable<Operand>& table,
                                           const std::int32_t* sums, int count, int shift,
                                           std::int32_t limit, Operand* drives) {
#ifndef __OPTIMIZE__
  return false;  // such a build cannot spare the registers
#endif
  if (shift < 2) return false;
  const std::int32_t* next = sums;
  const std::int32_t* end = sums + count;
  Operand* to = drives;
  // SMMLAR rounds, shifts and adds `limit` at once. A saturated response leaves the loop early.
  // clang-format off
  asm volatile(
      "1: ldm %[next], {r0-r3}\n"
      ".irp sum, r0, r1, r2, r3\n"
      "smmlar \\sum, \\sum, %[scale], %[limit]\n"
      "cmp \\sum, %[limit], lsl #1\n"
      "bhi 2f\n"
      "ldrh \\sum, [%[lowest], \\sum, lsl #1]\n"
      "strh \\sum, [%[to]], #2\n"
      ".endr\n"
      "adds %[next], #16\n"
      "cmp %[next], %[end]\n"
      "blo 1b\n"
      "2:\n"
      : [next] "+&r"(next), [to] "+&r"(to)
      : [end] "r"(end), [scale] "r"(1 << (32 - shift)), [limit] "r"(limit),
        [lowest] "r"(table.centre - limit)
      : "r0", "r1", "r2", "r3", "cc", "memory");
  // clang-format on
  return next >= end;
}

}  // namespace qcortex::QCORTEX_KERNEL
