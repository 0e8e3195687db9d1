#pragma once

// The inner loops. Each multiplies one row, two values to a word, by four columns of a panel,
// whose words lie side by side so that one LDM fetches all four. They use all 14 registers, which
// only whole functions of assembly can count on.

#include <cstdint>

#include "kernels/smlad/lanes.hpp"

namespace qcortex::QCORTEX_KERNEL {

// clang-format off

// r6-r9 += `pair` x the next four words of the panel at r0.
#define QCORTEX_MULTIPLY(pair)            \
  "ldm r0!, {r10-r12, lr}\n"              \
  "smlad r6, r10, " pair ", r6\n"         \
  "smlad r7, r11, " pair ", r7\n"         \
  "smlad r8, r12, " pair ", r8\n"         \
  "smlad r9, lr, " pair ", r9\n"

#define QCORTEX_SIX_VALUES QCORTEX_MULTIPLY("r3") QCORTEX_MULTIPLY("r4") QCORTEX_MULTIPLY("r5")
#define QCORTEX_EIGHT_VALUES QCORTEX_MULTIPLY("r2") QCORTEX_SIX_VALUES

/// How many fours of weights one lap of `respond_to_probes` takes.
inline constexpr unsigned quads_in_lap = 14;

/// Fills `sums_bytes` of a row of 16 sums for each neuron. The first lap along a row of weights
/// starts `skipped` fours in, so that the last one ends with the row.
[[gnu::naked, gnu::noinline]] inline void respond_to_probes(
    const Pair* /*panel*/, const std::int16_t* /*weights*/, std::int32_t* /*sums*/, int /*neurons*/,
    int /*row_bytes*/, int /*sums_bytes*/, int /*skipped*/) {
  // The stack: 0 the next weights, 4 the row's first four, 12 four zeros, 28 where to start,
  // 32 the row's end, 36 the next sums, 40 their end, 44 panel, 48 neurons, 88 the other arguments.
  asm(".balign 4\n"  // ADR counts from a whole word
      "push {r0, r3-r11, lr}\n"
      "ldr r3, [sp, #52]\n"
      "movs r4, #41\n"  // two fours take 82 bytes of code, and the second starts at 42
      "adr.w r8, 3f\n"
      "mla r3, r3, r4, r8\n"
      "adds r3, #1\n"
      "orr r8, r3, #1\n"
      "movs r4, #0\n movs r5, #0\n movs r6, #0\n movs r7, #0\n"
      "sub sp, #12\n"
      "push {r1-r8}\n"

      "1: ldrd r6, r7, [sp, #88]\n"
      "ldrd r4, r5, [r1]\n"
      "and r3, r6, #8\n"  // an odd four is in the registers already
      "add r3, r1\n"
      "stm sp, {r3-r5}\n"
      "add r1, r6\n"
      "add r7, r2\n"
      "add r0, sp, #32\n"
      "stm r0!, {r1, r2, r7}\n"
      "ldr r0, [r0]\n"

      "2: ldm sp, {r1, r4-r9, pc}\n"
      "3: .rept 7\n"
      "ldm r1!, {r2-r5}\n" QCORTEX_EIGHT_VALUES
      ".endr\n"
      "ldr r2, [sp, #32]\n"
      "cmp r1, r2\n"
      "bne 3b\n"
      "ldrd r2, r3, [sp, #36]\n"
      "stm r2!, {r6-r9}\n"
      "str r2, [sp, #36]\n"
      "cmp r2, r3\n"
      "bne 2b\n"

      "ldr r3, [sp, #92]\n"
      "subs r2, r2, r3\n"
      "adds r2, #64\n"
      "ldr r3, [sp, #48]\n"
      "subs r3, #1\n"
      "str r3, [sp, #48]\n"
      "bne 1b\n"
      "add sp, #52\n"
      "pop {r4-r11, pc}\n");
}

/// Adds 4 drives x 4 carriers to `trace` up to `end`, four values at a time.
[[gnu::naked, gnu::noinline]] inline void accumulate_four(
    const Pair* /*panel*/, std::int32_t* /*trace*/, const std::int16_t* /*drives*/,
    const std::int32_t* /*end*/) {
  asm("push {r4-r11, lr}\n"
      "ldm r2, {r2, r4}\n"
      "1: ldm r1, {r6-r9}\n" QCORTEX_MULTIPLY("r2") QCORTEX_MULTIPLY("r4")
      "stm r1!, {r6-r9}\n"
      "cmp r1, r3\n"
      "bne 1b\n"
      "pop {r4-r11, pc}\n");
}

/// The same for 8 of each.
[[gnu::naked, gnu::noinline]] inline void accumulate_eight(
    const Pair* /*panel*/, std::int32_t* /*trace*/, const std::int16_t* /*drives*/,
    const std::int32_t* /*end*/) {
  asm("push {r3-r11, lr}\n"
      "ldm r2, {r2-r5}\n"
      "1: ldm r1, {r6-r9}\n" QCORTEX_EIGHT_VALUES
      "stm r1!, {r6-r9}\n"
      "ldr r6, [sp]\n"
      "cmp r1, r6\n"
      "bne 1b\n"
      "pop {r3-r11, pc}\n");
}

/// The same for 16 of each.
[[gnu::naked, gnu::noinline]] inline void accumulate_sixteen(
    const Pair* /*panel*/, std::int32_t* /*trace*/, const std::int16_t* /*drives*/,
    const std::int32_t* /*end*/) {
  // The stack: 0 the first eight drives, 16 `end`, 20 the others.
  asm("push {r4-r11, lr}\n"
      "mov r6, r3\n"
      "ldm r2, {r2-r5, r7-r10}\n"
      "push {r2-r10}\n"
      "1: ldm r1, {r6-r9}\n" QCORTEX_EIGHT_VALUES
      "ldrd r2, r3, [sp, #20]\n"
      "ldrd r4, r5, [sp, #28]\n" QCORTEX_EIGHT_VALUES
      "stm r1!, {r6-r9}\n"
      "ldm sp, {r2-r6}\n"
      "cmp r1, r6\n"
      "bne 1b\n"
      "add sp, #36\n"
      "pop {r4-r11, pc}\n");
}

/// The limits of the first neuron in `accumulate_for_two`: on a drive, and on a sum of products.
inline constexpr std::uint32_t first_peak = 63;
inline constexpr std::uint32_t first_share = 2040;

/// The same for two neurons, with no more products. The second's drives and trace follow the
/// first's. Returns false, and adds nothing, unless the second's drives are within +-8 and the
/// squares of the first's sum to less than `too_loud`, which must imply the two limits above.
///
/// Each operand is the first's drive plus 4088 x the second's, which then fits in 16 bits. A sum
/// comes apart as a remainder and a quotient: multiplying by (2^32 - 32) / 4088 gives the quotient
/// in the high word, and the remainder as a fraction in the low. With carriers that are bytes, the
/// 32 moves the remainder by 16 x 8 x 127 x 32 x 4088 / 2^32 at most, which is under a half.
[[gnu::naked, gnu::noinline]] inline bool accumulate_for_two(
    const Pair* /*panel*/, std::int32_t* /*trace*/, const std::int16_t* /*drives*/,
    const std::int32_t* /*end*/, std::uint32_t /*too_loud*/) {
  // The stack: 0 the operands, 32 `end`, 36 4088, 40 the bytes of a trace, 44 the reciprocal,
  // 48 panel, 52 trace, 92 too_loud.
  asm("push {r0, r1, r4-r11, lr}\n"
      "movw r4, #4088\n"
      "subs r5, r3, r1\n"
      "movw r6, #0x0804\n movt r6, #0x0010\n"
      "push {r3-r6}\n"
      "mov r3, r4\n"
      "mov r1, sp\n"
      "sub sp, #32\n"
      "mov r0, sp\n"
      "mov r8, #0x00080008\n"
      "lsl r9, r8, #1\n"
      "mul r10, r8, r3\n"
      "mov r11, #0\n"           // the first's squares
      "mov r12, #0\n"           // by how much the second's drives are too large
      "2: ldrd r6, r7, [r2, #32]\n"
      "ldm r2!, {r4, r5}\n"
      "smlad r11, r4, r4, r11\n smlad r11, r5, r5, r11\n"
      ".irp second, r6, r7\n"
      "sadd16 \\second, \\second, r8\n"
      "uqsub16 lr, \\second, r9\n"
      "orr r12, lr\n"
      "muls \\second, r3, \\second\n"
      "ssub16 \\second, \\second, r10\n"
      ".endr\n"
      "sadd16 r4, r4, r6\n sadd16 r5, r5, r7\n"
      "stm r0!, {r4, r5}\n"
      "cmp r0, r1\n"
      "bne 2b\n"
      "ldr r2, [sp, #92]\n"
      "movs r0, #0\n"
      "cmp r11, r2\n"
      "it lo\n cmplo r12, #1\n"
      "bhs 3f\n"
      "ldrd r0, r1, [sp, #48]\n"

      "1: ldm sp, {r2-r5}\n"
      "ldm r0!, {r10-r12, lr}\n"
      "smuad r6, r10, r2\n smuad r7, r11, r2\n smuad r8, r12, r2\n smuad r9, lr, r2\n"
      QCORTEX_SIX_VALUES
      "ldrd r2, r3, [sp, #16]\n"
      "ldrd r4, r5, [sp, #24]\n" QCORTEX_EIGHT_VALUES
      "ldrd r10, r11, [sp, #40]\n"
      "add r10, r1\n"
      "ldm r10, {r2-r5}\n"
      "smmlar r2, r6, r11, r2\n smmlar r3, r7, r11, r3\n"  // the quotients
      "smmlar r4, r8, r11, r4\n smmlar r5, r9, r11, r5\n"
      "stm r10, {r2-r5}\n"
      "ldm r1, {r2-r5}\n"
      "mul r6, r6, r11\n mul r7, r7, r11\n mul r8, r8, r11\n mul r9, r9, r11\n"  // their fractions
      "ldrd r10, r11, [sp, #32]\n"
      "smmlar r2, r6, r11, r2\n smmlar r3, r7, r11, r3\n"
      "smmlar r4, r8, r11, r4\n smmlar r5, r9, r11, r5\n"
      "stm r1!, {r2-r5}\n"
      "cmp r1, r10\n"
      "bne 1b\n"
      "movs r0, #1\n"
      "3: add sp, #56\n"
      "pop {r4-r11, pc}\n");
}

#undef QCORTEX_EIGHT_VALUES
#undef QCORTEX_SIX_VALUES
#undef QCORTEX_MULTIPLY

// clang-format on

}  // namespace qcortex::QCORTEX_KERNEL
