#pragma once

// For Helium (MVE), whose VMLAVA adds eight 16-bit or sixteen 8-bit products at once.
// portable/kernel.hpp states the contract.

#include <arm_mve.h>

#include <algorithm>
#include <cstddef>
#include <cstdint>
#include <span>

#include "kernels/drive_table.hpp"
#include "kernels/helium/panel.hpp"
#include "qcortex/learner.hpp"

namespace qcortex::QCORTEX_KERNEL {

/// Two passes of the panel for bytes, and four for 16 bits.
inline constexpr int block = 96;
inline constexpr int group = 8;
inline constexpr int lane = 8;
inline constexpr std::size_t alignment = 8;

template <class Operand>
class Broadcast {
 public:
  static constexpr std::size_t bytes(int inputs) { return 2 * panel_bytes(inputs); }

  Broadcast(std::byte* memory, int inputs, std::span<const Patch> probes,
            std::span<const Patch> carriers)
      : probes_(memory, inputs, block),
        carriers_(memory + panel_bytes(inputs), static_cast<int>(carriers.size()),
                  rounded_up(inputs, lane)),
        inputs_(inputs),
        probe_count_(static_cast<int>(probes.size())) {
    pack_probes(probes);
    pack_carriers(carriers);
  }

  void respond(const Operand* weights, int stride, int neurons, std::int32_t* sums) const {
    const bool fresh = probes_.can_start_fresh();
    for (std::int32_t* row = sums; !fresh && row != sums + neurons * block; row += block) {
#pragma GCC unroll 24
      for (int p = 0; p < block; p += 4) vstrwq_s32(row + p, vdupq_n_s32(0));
    }
    probes_.multiply(weights, stride, neurons, probe_count_, sums, block, fresh);
  }

  void accumulate(const Operand* drives, int neurons, std::int32_t* traces, int stride) const {
    carriers_.multiply(drives, block, neurons, inputs_, traces, stride, false);
  }

 private:
  static constexpr int per_vector = Panel<Operand>::per_vector;

  static constexpr int rounded_up(int count, int unit) { return (count + unit - 1) & -unit; }

  static constexpr std::size_t panel_bytes(int inputs) {
    return sizeof(Operand) * rounded_up(inputs, per_vector) * block;
  }

  /// A column for each probe, padded with zeros.
  void pack_probes(std::span<const Patch> probes) {
    for (int i = 0; i < rounded_up(inputs_, per_vector); i += lane) {
      auto [to, step] = probes_.place(i);
      const mve_pred16_t inside = vctp16q(std::max(inputs_ - i, 0));
      for (const Patch probe : probes) {
        const int16x8_t values = vldrhq_z_s16(probe + i, inside);
        if constexpr (sizeof(Operand) == 1) {
          vstrbq_s16(to, values);
        } else {
          vstrhq_s16(to, values);
        }
        to += step;
      }
    }
  }

  /// A column for each input, padded with zeros.
  void pack_carriers(std::span<const Patch> carriers) {
    const int count = static_cast<int>(carriers.size());
    for (int p = 0; p < rounded_up(count, per_vector); ++p) {
      auto [to, step] = carriers_.place(p);
      const uint16x8_t offsets = vmulq_n_u16(vidupq_n_u16(0, 1), step);
      const auto scatter = [&, step = step](Operand*& start, int16x8_t values) {
        if constexpr (sizeof(Operand) == 1) {
          vstrbq_scatter_offset_s16(start, offsets, values);
        } else {
          vstrhq_scatter_shifted_offset_s16(start, offsets, values);
        }
        start += lane * step;
      };
      if (p >= count) {
        for (int i = 0, end = inputs_; i < end; i += lane) scatter(to, vdupq_n_s16(0));
        continue;
      }
      Patch from = carriers[p];
      int left = inputs_;
      for (; left > lane; left -= lane, from += lane) scatter(to, vldrhq_s16(from));
      scatter(to, vldrhq_z_s16(from, vctp16q(left)));
    }
  }

  Panel<Operand> probes_;
  Panel<Operand> carriers_;
  int inputs_;
  int probe_count_;
};

template <class Operand>
[[gnu::always_inline]] inline bool look_up(const DriveTable<Operand>& table,
                                           const std::int32_t* sums, int count, int shift,
                                           std::int32_t limit, Operand* drives) {
  const int32x4_t highest = vdupq_n_s32(limit);
  const int32x4_t lowest = vnegq_s32(highest);
  const Operand* centre = table.centre;
  uint32x4_t peak = vdupq_n_u32(0);
  for (int p = 0; p < count; p += 4) {
    const int32x4_t responses = vrshlq_n_s32(vldrwq_s32(sums + p), -shift);
    peak = vmaxaq_s32(peak, responses);
    // Addresses wrap, so an unsigned offset reaches below the centre too.
    const uint32x4_t at = vreinterpretq_u32_s32(vmaxq_s32(vminq_s32(responses, highest), lowest));
    if constexpr (sizeof(Operand) == 1) {
      vstrbq_s32(drives + p, vldrbq_gather_offset_s32(centre, at));
    } else {
      vstrhq_s32(drives + p, vldrhq_gather_shifted_offset_s32(centre, at));
    }
  }
  return vmaxvq_u32(0, peak) <= static_cast<std::uint32_t>(limit);
}

}  // namespace qcortex::QCORTEX_KERNEL
