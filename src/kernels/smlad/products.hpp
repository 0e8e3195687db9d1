#pragma once

// The two inner loops. Each multiplies one row, two values to a word, by four columns of a panel,
// whose words lie side by side so that one LDM fetches all four. They use all 14 registers, which
// only whole functions of assembly can count on.

#include <cstdint>

namespace qcortex::QCORTEX_KERNEL {

/// Two int16 values, the first in the low half.
using Pair [[gnu::may_alias]] = std::uint32_t;

// r4-r7 += `pair` x the next four words of the panel at r0.
#define QCORTEX_MULTIPLY(pair) \
  "ldm r0!, {r8-r11}\n"        \
  "smlad r4, r8, " pair        \
  ", r4\n"                     \
  "smlad r5, r9, " pair        \
  ", r5\n"                     \
  "smlad r6, r10, " pair       \
  ", r6\n"                     \
  "smlad r7, r11, " pair ", r7\n"

#define QCORTEX_EIGHT_VALUES \
  QCORTEX_MULTIPLY("r2") QCORTEX_MULTIPLY("r3") QCORTEX_MULTIPLY("r12") QCORTEX_MULTIPLY("lr")

/// Fills `sums` up to `sums_end`, four at a time. The weights before `middle` are taken in fours,
/// of which there is at least one, and the rest in forty-eights.
[[gnu::naked, gnu::noinline]] inline void respond_to_probes(
    const Pair* /*panel*/, const std::int16_t* /*weights*/, std::int32_t* /*sums*/,
    const std::int32_t* /*sums_end*/, const std::int16_t* /*middle*/, const std::int16_t* /*end*/) {
  // clang-format off
  asm("push {r2-r11, lr}\n"  // the stack: weights, four zeros, sums, sums_end, ..., middle, end
      "movs r4, #0\n movs r5, #0\n movs r6, #0\n movs r7, #0\n"
      "push {r1, r4-r7}\n"
      "1: ldm sp, {r1, r4-r7}\n"
      "ldrd r12, lr, [sp, #64]\n"
      "2: ldm r1!, {r2, r3}\n" QCORTEX_MULTIPLY("r2") QCORTEX_MULTIPLY("r3")
      "cmp r1, r12\n"
      "bne 2b\n"
      "cmp r1, lr\n"
      "beq 4f\n"
      "3:\n"
      ".rept 6\n"
      "ldm r1!, {r2, r3, r12, lr}\n" QCORTEX_EIGHT_VALUES
      ".endr\n"
      "ldr r2, [sp, #68]\n"
      "cmp r1, r2\n"
      "bne 3b\n"
      "4: ldrd r2, r3, [sp, #20]\n"
      "stm r2!, {r4-r7}\n"
      "str r2, [sp, #20]\n"
      "cmp r2, r3\n"
      "bne 1b\n"
      "add sp, #28\n"
      "pop {r4-r11, pc}\n");
  // clang-format on
}

/// Adds 8 drives x 8 carriers to `trace` up to `end`, four values at a time.
[[gnu::naked, gnu::noinline]] inline void accumulate_eight(const Pair* /*panel*/,
                                                           std::int32_t* /*trace*/,
                                                           const std::int16_t* /*drives*/,
                                                           const std::int32_t* /*end*/) {
  // clang-format off
  asm("push {r3-r11, lr}\n"
      "ldm r2, {r2, r3, r12, lr}\n"
      "1: ldm r1, {r4-r7}\n" QCORTEX_EIGHT_VALUES
      "stm r1!, {r4-r7}\n"
      "ldr r8, [sp]\n"
      "cmp r1, r8\n"
      "bne 1b\n"
      "pop {r3-r11, pc}\n");
  // clang-format on
}

/// The same for 16 of each.
[[gnu::naked, gnu::noinline]] inline void accumulate_sixteen(const Pair* /*panel*/,
                                                             std::int32_t* /*trace*/,
                                                             const std::int16_t* /*drives*/,
                                                             const std::int32_t* /*end*/) {
  // clang-format off
  asm("push {r4-r11, lr}\n"
      "ldm r2, {r4-r11}\n"
      "push {r6-r11}\n push {r3}\n push {r4, r5}\n"  // the drives, with `end` where LDM puts r8
      "ldm sp, {r2, r3, r8, r12, lr}\n"
      "1: ldm r1, {r4-r7}\n" QCORTEX_EIGHT_VALUES
      "ldrd r2, r3, [sp, #20]\n"
      "ldrd r12, lr, [sp, #28]\n" QCORTEX_EIGHT_VALUES
      "stm r1!, {r4-r7}\n"
      "ldm sp, {r2, r3, r8, r12, lr}\n"
      "cmp r1, r8\n"
      "bne 1b\n"
      "add sp, #36\n"
      "pop {r4-r11, pc}\n");
  // clang-format on
}

#undef QCORTEX_EIGHT_VALUES
#undef QCORTEX_MULTIPLY

}  // namespace qcortex::QCORTEX_KERNEL
