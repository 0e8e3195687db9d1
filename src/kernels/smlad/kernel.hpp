#pragma once

// For the DSP extension of the Cortex-M4, M7 and M33, whose SMLAD adds two 16-bit products at once.
// portable/kernel.hpp states the contract.

#include <algorithm>
#include <cstddef>
#include <cstdint>
#include <span>

#include "kernels/drive_table.hpp"
#include "kernels/smlad/lanes.hpp"
#include "kernels/smlad/packing.hpp"
#include "kernels/smlad/products.hpp"
#include "qcortex/learner.hpp"

namespace qcortex::QCORTEX_KERNEL {

/// A larger block would be faster, but its panel would not fit beside 99 x 99 synapses in 128 KB.
inline constexpr int block = 16;
inline constexpr int group = 8;
inline constexpr int lane = 4;
inline constexpr std::size_t alignment = 8;

template <class Operand>
class Broadcast {
  static_assert(sizeof(Operand) == 2);

 public:
  /// A panel of probes, and one of carriers.
  static constexpr std::size_t bytes(int inputs) { return sizeof(Pair) * 2 * panel_words(inputs); }

  [[gnu::noinline]] Broadcast(std::byte* memory, int inputs, std::span<const Patch> probes,
                              std::span<const Patch> carriers)
      : probes_(reinterpret_cast<Pair*>(memory)),
        carriers_(probes_ + panel_words(inputs)),
        sums_bytes_((probes.size() + 3) / 4 * 4 * sizeof(std::int32_t)),
        skipped_(quads_in_lap - 1 - (quads(inputs) - 1) % quads_in_lap),
        carrier_room_(carriers.size() > 8   ? 16
                      : carriers.size() > 4 ? 8
                                            : 4) {
    if (!carriers.empty()) {
      // Carriers are laid out as probes first, which then serves if the two are the same.
      if (carriers.size() < carrier_room_) __builtin_memset(carriers_, 0, 8 * quads(inputs));
      pack(carriers, carrier_room_, inputs);
      const unsigned words = 8 * quads(inputs);
      for (unsigned four = 0; four < carrier_room_ / 4; ++four) {
        const Pair* from = probes_ + four * words;
        pair_up(carriers_ + 8 * four, from, from + words, 8 * (carrier_room_ - 4));
      }
    }
    if (probes.data() != carriers.data()) pack(probes, probes.size(), inputs);
  }

  [[gnu::always_inline]] void respond(const Operand* weights, int stride, int neurons,
                                      std::int32_t* sums) const {
    respond_to_probes(probes_, weights, sums, neurons, 2 * stride, sums_bytes_, skipped_);
  }

  void accumulate(const Operand* drives, int neurons, std::int32_t* traces, int stride) const {
    const auto add = carrier_room_ == 16  ? accumulate_sixteen
                     : carrier_room_ == 8 ? accumulate_eight
                                          : accumulate_four;
    do {
      add(carriers_, traces, drives, traces + stride);
      drives += block;
      traces += stride;
    } while (--neurons > 0);
  }

 protected:
  static constexpr unsigned quads(unsigned inputs) { return (inputs + 3) / 4; }

  /// For each four inputs and each pair of carriers, a word for each input.
  const Pair* carriers() const { return carriers_; }

 private:
  static constexpr unsigned panel_words(int inputs) { return 2 * quads(inputs) * block; }

  /// Fills the probes' panel with `room` vectors. The start of the carriers' panel stands in for
  /// any not given.
  [[gnu::noinline]] void pack(std::span<const Patch> vectors, unsigned room, int inputs) {
    Pair* words = probes_;
    for (unsigned first = 0; first < room; first += 4) {
      Patch filled[4];
      const bool given = first + 4 <= vectors.size();
      for (unsigned p = first; !given && p < first + 4; ++p) {
        filled[p - first] = p < vectors.size() ? vectors[p] : reinterpret_cast<Patch>(carriers_);
      }
      words = interleave(words, given ? &vectors[first] : filled, inputs);
    }
  }

  Pair* probes_;
  Pair* carriers_;
  int sums_bytes_;
  int skipped_;
  unsigned carrier_room_;
};

/// SMLAD has no form for bytes, so they are held in 16 bits. The room that this leaves lets two
/// neurons share each product, in those blocks where the drives and the carriers are small enough.
template <>
class Broadcast<std::int8_t> : public Broadcast<std::int16_t> {
 public:
  Broadcast(std::byte* memory, int inputs, std::span<const Patch> probes,
            std::span<const Patch> given)
      : Broadcast<std::int16_t>(memory, inputs, probes, given) {
    if (given.size() != block) return;
    // By Cauchy-Schwarz, drives that are less loud keep every sum within the first's share.
    const std::uint32_t loudest = loudest_input(carriers(), quads(inputs));
    too_loud_ = std::min(first_share * first_share / loudest, first_peak * first_peak);
  }

  [[gnu::always_inline]] void accumulate(const std::int16_t* drives, int neurons,
                                         std::int32_t* traces, int stride) const {
    do {
      const bool both = neurons > 1 && too_loud_ != 0 &&
                        accumulate_for_two(carriers(), traces, drives, traces + stride, too_loud_);
      if (!both) Broadcast<std::int16_t>::accumulate(drives, std::min(neurons, 2), traces, stride);
      drives += 2 * block;
      traces += 2 * stride;
    } while ((neurons -= 2) > 0);
  }

 private:
  std::uint32_t too_loud_ = 0;
};

template <class Operand>
[[gnu::always_inline]] inline bool look_up(const DriveTable<Operand>& table,
                                           const std::int32_t* sums, int count, int shift,
                                           std::int32_t limit, Operand* drives) {
#ifndef __OPTIMIZE__
  return false;  // such a build cannot spare the registers
#endif
  // SMMLAR rounds, shifts and adds `limit` at once. A saturated response leaves the loop early.
  // clang-format off
  asm volatile(
      "1: ldm %[sums]!, {r0-r3}\n"
      ".irp sum, r0, r1, r2, r3\n"
      "smmlar \\sum, \\sum, %[scale], %[limit]\n"
      ".endr\n"
      "cmp r0, %[limit], lsl #1\n"
      "ittt ls\n"
      ".irp index, r1, r2, r3\n cmpls \\index, %[limit], lsl #1\n .endr\n"
      "bhi 2f\n"
      ".irp index, r0, r1, r2, r3\n ldrh \\index, [%[lowest], \\index, lsl #1]\n .endr\n"
      "pkhbt r0, r0, r1, lsl #16\n"
      "pkhbt r1, r2, r3, lsl #16\n"
      "stm %[drives]!, {r0, r1}\n"
      "subs %[count], #4\n"
      "bgt 1b\n"
      "2:\n"
      : [sums] "+&r"(sums), [drives] "+&r"(drives), [count] "+&r"(count)
      : [scale] "r"(0x80000000U >> (shift - 1)), [limit] "r"(limit),
        [lowest] "r"(table.centre - limit)
      : "r0", "r1", "r2", "r3", "cc", "memory");
  // clang-format on
  return count <= 0;
}

}  // namespace qcortex::QCORTEX_KERNEL
