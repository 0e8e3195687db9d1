#pragma once

// The loops that lay out a panel, in assembly for the sake of LDM and STM.

#include <cstdint>

#include "kernels/smlad/lanes.hpp"
#include "qcortex/learner.hpp"

namespace qcortex::QCORTEX_KERNEL {

// clang-format off

/// For each pair of inputs, a word of each of `four` vectors. Zeros pad the inputs to a multiple of
/// four. Returns where the next four go.
[[gnu::naked, gnu::noinline]] inline Pair* interleave(Pair* /*panel*/, const Patch* /*four*/,
                                                      int /*inputs*/) {
  asm("push {r4-r9, lr}\n"
      "ldm r1, {r1, r3, r8, r9}\n"
      "rsb lr, r2, #0\n"
      "b 2f\n"
      "1: ldr r4, [r1], #4\n ldr r5, [r3], #4\n ldr r6, [r8], #4\n ldr r7, [r9], #4\n"
      "stm r0!, {r4-r7}\n"
      "2: subs r2, #2\n"
      "bge 1b\n"
      "lsls r2, lr, #31\n"  // N: one value is left. C: a word of zeros follows.
      "bpl 3f\n"
      "ldrh r4, [r1]\n ldrh r5, [r3]\n ldrh r6, [r8]\n ldrh r7, [r9]\n"
      "stm r0!, {r4-r7}\n"
      "3: bcc 4f\n"
      "movs r4, #0\n movs r5, #0\n movs r6, #0\n movs r7, #0\n"
      "stm r0!, {r4-r7}\n"
      "4: pop {r4-r9, pc}\n");
}

/// Turns four interleaved vectors, which lie from `from` to `end`, into two pairs of vectors with
/// a word for each input. The eight words of the next four inputs follow after a `gap` of bytes.
[[gnu::naked, gnu::noinline]] inline void pair_up(Pair* /*panel*/, const Pair* /*from*/,
                                                  const Pair* /*end*/, int /*gap*/) {
  asm("push {r4-r11, lr}\n"
      "mov r12, r2\n"
      "mov lr, r3\n"
      "1: ldm r1!, {r4-r11}\n"
      "pkhbt r2, r4, r5, lsl #16\n pkhtb r3, r5, r4, asr #16\n"
      "pkhbt r4, r8, r9, lsl #16\n pkhtb r5, r9, r8, asr #16\n"
      "stm r0!, {r2-r5}\n"
      "pkhbt r2, r6, r7, lsl #16\n pkhtb r3, r7, r6, asr #16\n"
      "pkhbt r4, r10, r11, lsl #16\n pkhtb r5, r11, r10, asr #16\n"
      "stm r0!, {r2-r5}\n"
      "add r0, lr\n"
      "cmp r1, r12\n"
      "bne 1b\n"
      "pop {r4-r11, pc}\n");
}

/// The largest sum of squares of any input over the 16 carriers in `panel`, which hold bytes, or 1.
[[gnu::naked, gnu::noinline]] inline std::uint32_t loudest_input(const Pair* /*panel*/,
                                                                 int /*quads*/) {
  asm("push {r4-r11, lr}\n"
      "mov lr, #1\n"
      "1: movs r2, #2\n"
      "movs r4, #0\n movs r5, #0\n movs r6, #0\n movs r7, #0\n"
      "2: .rept 4\n"
      "ldm r0!, {r8-r11}\n"
      "smlad r4, r8, r8, r4\n smlad r5, r9, r9, r5\n"
      "smlad r6, r10, r10, r6\n smlad r7, r11, r11, r7\n"
      ".endr\n"
      "subs r2, #1\n"
      "bne 2b\n"
      ".irp sum, r4, r5, r6, r7\n"
      "cmp \\sum, lr\n it hi\n movhi lr, \\sum\n"
      ".endr\n"
      "subs r1, #1\n"
      "bne 1b\n"
      "mov r0, lr\n"
      "pop {r4-r11, pc}\n");
}

// clang-format on

}  // namespace qcortex::QCORTEX_KERNEL
