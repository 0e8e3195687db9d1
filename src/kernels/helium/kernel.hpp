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

// The loops in assembly are hardware loops, whose last lap leaves out the lanes past the end.
// Compilers do not make these.

template <class Operand>
class Broadcast {
 public:
  static constexpr std::size_t bytes(int inputs) { return 2 * panel_bytes(inputs); }

  [[gnu::noinline]] Broadcast(std::byte* memory, int inputs, std::span<const Patch> probes,
                              std::span<const Patch> carriers)
      : probes_(memory, inputs, probes.size(), true),
        carriers_(memory + panel_bytes(inputs), carriers.size(), inputs, false) {
    pack_probes(probes, inputs);
    pack_carriers(carriers, inputs);
  }

  /// What lies past a row of weights meets the zeros that pad the probes.
  [[gnu::always_inline]] void respond(const Operand* weights, int stride, int neurons,
                                      std::int32_t* sums) const {
    probes_.multiply(weights, sums, neurons, stride * sizeof *weights, block * sizeof *sums);
  }

  [[gnu::always_inline]] void accumulate(const Operand* drives, int neurons, std::int32_t* traces,
                                         int stride) const {
    carriers_.multiply(drives, traces, neurons, block * sizeof *drives, stride * sizeof *traces);
  }

 private:
  static constexpr int per_vector = Panel<Operand>::per_vector;

  static constexpr std::size_t panel_bytes(int inputs) {
    return Panel<Operand>::vectors(inputs) * vector_bytes * block;
  }

  [[gnu::always_inline]] static void store(Operand* to, int16x8_t values) {
    if constexpr (sizeof(Operand) == 1) {
      vstrbq_s16(to, values);
    } else {
      vstrhq_s16(to, values);
    }
  }

  /// A column for each probe, padded with zeros.
  [[gnu::always_inline]] void pack_probes(std::span<const Patch> probes, int inputs) {
    constexpr int longest = Panel<Operand>::deep * per_vector;
    probes_.each_pass([=](Operand* values, int first, int run) {
      if (run == longest && first + run <= inputs) {
        for (const Patch probe : probes) {
          Patch from = probe + first;
          asm("" : "+r"(from));  // or GCC keeps each of the offsets on the stack
#pragma GCC unroll 6
          for (int i = 0; i < longest; i += lane) store(values + i, vldrhq_s16(from + i));
          values += longest;
        }
        return;
      }
      for (int i = 0; i < run; i += lane) {
        const mve_pred16_t inside = vctp16q(std::max(inputs - first - i, 0));
        Operand* to = values + i;
        for (const Patch probe : probes) {
          store(to, vldrhq_z_s16(probe + first + i, inside));
          to += run;
        }
      }
    });
  }

  /// A column for each input, padded with zeros.
  [[gnu::always_inline]] void pack_carriers(std::span<const Patch> carriers, int inputs) {
    carriers_.each_pass([=, width = int(carriers_.width())](Operand* values, int first, int run) {
      const int count = std::min(static_cast<int>(carriers.size()) - first, run);
      for (int i = count < run ? 0 : inputs * run; i < width * run; i += lane) {
        store(values + i, vdupq_n_s16(0));
      }
      const uint16x8_t offsets = vmulq_n_u16(vidupq_n_u16(0, 1), run * sizeof(Operand));
      for (Patch from : carriers.subspan(first, count)) {
        Operand* to = values++;
        // clang-format off
        asm volatile(
            "dlstp.16 lr, %[inputs]\n"
            "1: vldrh.16 q0, [%[from]], #16\n"
            ".if %c[size] == 1\n vstrb.16 q0, [%[to], %q[offsets]]\n"
            ".else\n vstrh.16 q0, [%[to], %q[offsets]]\n .endif\n"
            "add %[to], %[step]\n"
            "letp lr, 1b\n"
            : [from] "+&r"(from), [to] "+&r"(to)
            : [inputs] "r"(inputs), [offsets] "w"(offsets), [size] "i"(sizeof(Operand)),
              [step] "r"(lane * run * sizeof(Operand))
            : "lr", "q0", "memory");
        // clang-format on
      }
    });
  }

  Panel<Operand> probes_;
  Panel<Operand> carriers_;
};

/// Looks up `count` drives, a multiple of 16, in a table of 256 bytes. False if a response is at or
/// beyond either end of it.
[[gnu::always_inline]] inline bool look_up_bytes(const std::int8_t* centre,
                                                 const std::int32_t* sums, int count, int shift,
                                                 std::int8_t* drives) {
  int peak = 0;
  // VLD4 deals out 16 sums among four vectors, and narrowing puts them back in order.
  // clang-format off
  asm volatile(
      "vmov.i8 q2, #0x80\n"
      "vmov.i8 q3, #0\n"
      "dls lr, %[laps]\n"
      "1: vld40.32 {q4, q5, q6, q7}, [%[sums]]\n"
      "vld41.32 {q4, q5, q6, q7}, [%[sums]]\n"
      "vld42.32 {q4, q5, q6, q7}, [%[sums]]\n"
      "vld43.32 {q4, q5, q6, q7}, [%[sums]]!\n"
      ".irp part, q4, q5, q6, q7\n vrshl.s32 \\part, %[left]\n .endr\n"
      "vqmovnb.s32 q0, q4\n vqmovnt.s32 q0, q6\n"
      "vqmovnb.s32 q1, q5\n vqmovnt.s32 q1, q7\n"
      "vqmovnb.s16 q0, q0\n vqmovnt.s16 q0, q1\n"
      "vmaxa.s8 q3, q0\n"
      "veor q0, q0, q2\n"
      "vldrb.u8 q1, [%[lowest], q0]\n"
      "vstrb.8 q1, [%[drives]], #16\n"
      "le lr, 1b\n"
      "vmaxv.u8 %[peak], q3\n"
      : [sums] "+&r"(sums), [drives] "+&r"(drives), [peak] "+&r"(peak)
      : [laps] "r"(count / 16), [left] "r"(-shift), [lowest] "r"(centre - 128)
      : "lr", "q0", "q1", "q2", "q3", "q4", "q5", "q6", "q7", "memory");
  // clang-format on
  return peak < INT8_MAX;
}

template <class Operand>
[[gnu::always_inline]] inline bool look_up(const DriveTable<Operand>& table,
                                           const std::int32_t* sums, int count, int shift,
                                           std::int32_t limit, Operand* drives) {
  if constexpr (sizeof(Operand) == 1) {
    const int most = count & -16;
    if (limit == INT8_MAX && most != 0) {
      if (!look_up_bytes(table.centre, sums, most, shift, drives)) return false;
      if (most == count) return true;
      sums += most;
      drives += most;
      count -= most;
    }
  }
  std::uint32_t peak = 0;
  // Addresses wrap, so an unsigned offset reaches below the centre too.
  // clang-format off
  asm volatile(
      "vdup.32 q2, %[limit]\n"
      "vneg.s32 q3, q2\n"
      "vmov.i32 q4, #0\n"
      "dlstp.32 lr, %[count]\n"
      "1: vldrw.32 q0, [%[sums]], #16\n"
      "vrshl.s32 q0, %[left]\n"
      "vmaxa.s32 q4, q0\n"
      "vmin.s32 q0, q0, q2\n"
      "vmax.s32 q0, q0, q3\n"
      ".if %c[size] == 1\n"
      "vldrb.s32 q1, [%[centre], q0]\n vstrb.32 q1, [%[drives]], #4\n"
      ".else\n"
      "vldrh.s32 q1, [%[centre], q0, uxtw #1]\n vstrh.32 q1, [%[drives]], #8\n"
      ".endif\n"
      "letp lr, 1b\n"
      "vmaxv.u32 %[peak], q4\n"
      : [sums] "+&l"(sums), [drives] "+&l"(drives), [peak] "+&r"(peak)
      : [count] "r"(count), [left] "r"(-shift), [limit] "r"(limit), [centre] "r"(table.centre),
        [size] "i"(sizeof(Operand))
      : "lr", "q0", "q1", "q2", "q3", "q4", "memory");
  // clang-format on
  return peak <= static_cast<std::uint32_t>(limit);
}

}  // namespace qcortex::QCORTEX_KERNEL
