#pragma once

// Both operations are one product: two rows, held in registers, times the columns of a panel.

#include <cstddef>
#include <cstdint>

namespace qcortex::QCORTEX_KERNEL {

inline constexpr unsigned vector_bytes = 16;

/// Columns of `Operand`, cut into vectors. A pass takes `deep` vectors of each column, or one of
/// those left over, and they lie in the order in which it loads them.
template <class Operand>
class Panel {
 public:
  static constexpr unsigned per_vector = vector_bytes / sizeof(Operand);
  /// Two rows of this many vectors leave two of the eight registers for the panel.
  static constexpr unsigned deep = 3;

  static constexpr unsigned vectors(unsigned length) {
    return (length + per_vector - 1) / per_vector;
  }

  /// The products with a `fresh` panel replace what was there. Others are added to it.
  Panel(std::byte* memory, unsigned length, unsigned columns, bool fresh)
      : memory_(memory),
        fresh_(fresh),
        out_bytes_((columns + 3) / 4 * 4 * sizeof(std::int32_t)),
        deep_end_(memory + vectors(length) / deep * deep * vector_bytes * width()),
        end_(memory + vectors(length) * vector_bytes * width()) {}

  /// The columns, rounded up to four.
  unsigned width() const { return out_bytes_ / sizeof(std::int32_t); }

  /// Calls `work(values, first, run)` for each pass. It holds a `run` of each column in turn, from
  /// the column's value `first` on.
  template <class Work>
  [[gnu::always_inline]] void each_pass(Work work) const {
    int first = 0;
    for (std::byte* pass = memory_; pass != end_;) {
      const int run = (pass < deep_end_ ? deep : 1) * per_vector;
      work(reinterpret_cast<Operand*>(pass), first, run);
      pass += run * sizeof(Operand) * width();
      first += run;
    }
  }

  /// out[n][c] = or += rows[n] . column c, for `count` rows and the whole width. It reads whole
  /// vectors, so up to eight bytes past a row of bytes.
  void multiply(const Operand* rows, std::int32_t* out, int count, std::size_t row_stride_bytes,
                std::size_t out_stride_bytes) const;

 private:
  // `multiply` loads these five words at once.
  std::byte* memory_;
  std::uint32_t fresh_;
  std::uint32_t out_bytes_;
  std::byte* deep_end_;
  std::byte* end_;
};

// Only even registers can accumulate, so the sums of four columns take all eight of them. The odd
// ones hold the two rows (r9, r11), their outputs (r1, r3), the panel (r5) and where r1 ends (r7).
// Only a whole function of assembly can count on all 14.
// clang-format off
#define QCORTEX_VECTOR(multiply, upper_sum, lower_sum, upper, lower, scratch) \
  "vldrb.8 " scratch ", [r5], #16\n"                                          \
  multiply " " upper_sum ", " upper ", " scratch "\n"                         \
  multiply " " lower_sum ", " lower ", " scratch "\n"

#define QCORTEX_COLUMN(type, first, depth, upper_sum, lower_sum)          \
  QCORTEX_VECTOR(first type, upper_sum, lower_sum, "q2", "q5", "q0")      \
  ".if " depth " > 1\n"                                                   \
  QCORTEX_VECTOR("vmlava" type, upper_sum, lower_sum, "q3", "q6", "q1")   \
  QCORTEX_VECTOR("vmlava" type, upper_sum, lower_sum, "q4", "q7", "q0")   \
  ".endif\n"

#define QCORTEX_FOUR_COLUMNS(type, depth, load_sums, first)                                       \
  load_sums                                                                                       \
  QCORTEX_COLUMN(type, first, depth, "r0", "r8") QCORTEX_COLUMN(type, first, depth, "r2", "r10")  \
  QCORTEX_COLUMN(type, first, depth, "r4", "r12") QCORTEX_COLUMN(type, first, depth, "r6", "lr")  \
  "stm r1!, {r0, r2, r4, r6}\n"                                                                   \
  "stm r3!, {r8, r10, r12, lr}\n"

// Bytes take eight columns to a lap, and start halfway if need be. For 16 bits there is no flash.
#define QCORTEX_PASS(type, depth, load_sums, first)         \
  "vldrb.8 q2, [r9], #16\n vldrb.8 q5, [r11], #16\n"        \
  ".if " depth " > 1\n"                                     \
  "vldrb.8 q3, [r9], #16\n vldrb.8 q6, [r11], #16\n"        \
  "vldrb.8 q4, [r9], #16\n vldrb.8 q7, [r11], #16\n"        \
  ".endif\n"                                                \
  ".ifc " type ",.s8\n"                                     \
  "subs r0, r7, r1\n lsls r0, #28\n bcs 8f\n"               \
  "9:\n" QCORTEX_FOUR_COLUMNS(type, depth, load_sums, first) \
  ".else\n 9:\n .endif\n"                                   \
  "8:\n" QCORTEX_FOUR_COLUMNS(type, depth, load_sums, first) \
  "cmp r1, r7\n"                                            \
  "bne 9b\n"

#define QCORTEX_FRESH_PASS(type, depth) QCORTEX_PASS(type, depth, "", "vmlav")
#define QCORTEX_ADDING_PASS(type, depth) \
  QCORTEX_PASS(type, depth, "ldm r1, {r0, r2, r4, r6}\n ldm r3, {r8, r10, r12, lr}\n", "vmlava")

// The stack: 0 rows, 4 out, 8 count, 12 the five members, 32 the two strides.
#define QCORTEX_MULTIPLY(type)                                                       \
  "push {r4-r11, lr}\n"                                                              \
  "vpush {d8-d15}\n"                                                                 \
  "ldrd r10, r11, [sp, #100]\n"                                                      \
  "ldm r0, {r4-r8}\n"                                                                \
  "push {r1-r8, r10, r11}\n"                                                         \
  "1: ldm sp, {r0, r1, r4-r8}\n"                                                     \
  "ldrd r10, r12, [sp, #32]\n"                                                       \
  "mov r9, r0\n"                                                                     \
  "add r0, r0, r10, lsl #1\n"                                                        \
  "add r2, r1, r12, lsl #1\n"                                                        \
  "subs r4, #2\n"                                                                    \
  "stm sp, {r0, r2, r4}\n"                                                           \
  "itt lt\n movlt r10, #0\n movlt r12, #0\n" /* a last row is paired with itself */  \
  "add r11, r9, r10\n"                                                               \
  "add r3, r1, r12\n"                                                                \
  "add r7, r1\n"                                                                     \
  "cmp r6, #0\n"                                                                     \
  "beq 6f\n"                                                                         \
  "cmp r5, r8\n"                                                                     \
  "bhs 2f\n"                                                                         \
  QCORTEX_FRESH_PASS(type, "3") "b 5f\n"                                             \
  "2:\n" QCORTEX_FRESH_PASS(type, "1") "b 5f\n"                                      \
  "3:\n" QCORTEX_ADDING_PASS(type, "1") "b 5f\n"                                     \
  "4:\n" QCORTEX_ADDING_PASS(type, "3")                                              \
  "5: ldrd r0, r8, [sp, #20]\n"                                                      \
  "subs r1, r0\n"                                                                    \
  "subs r3, r0\n"                                                                    \
  "6: cmp r5, r8\n"                                                                  \
  "blo 4b\n"                                                                         \
  "ldr r0, [sp, #28]\n"                                                              \
  "cmp r5, r0\n"                                                                     \
  "blo 3b\n"                                                                         \
  "ldr r0, [sp, #8]\n"                                                               \
  "cmp r0, #0\n"                                                                     \
  "bgt 1b\n"                                                                         \
  "add sp, #40\n"                                                                    \
  "vpop {d8-d15}\n"                                                                  \
  "pop {r4-r11, pc}\n"
// clang-format on

template <>
[[gnu::naked, gnu::noinline]] inline void Panel<std::int8_t>::multiply(const std::int8_t*,
                                                                       std::int32_t*, int,
                                                                       std::size_t,
                                                                       std::size_t) const {
  asm(QCORTEX_MULTIPLY(".s8"));
}

template <>
[[gnu::naked, gnu::noinline]] inline void Panel<std::int16_t>::multiply(const std::int16_t*,
                                                                        std::int32_t*, int,
                                                                        std::size_t,
                                                                        std::size_t) const {
  asm(QCORTEX_MULTIPLY(".s16"));
}

#undef QCORTEX_MULTIPLY
#undef QCORTEX_ADDING_PASS
#undef QCORTEX_FRESH_PASS
#undef QCORTEX_PASS
#undef QCORTEX_FOUR_COLUMNS
#undef QCORTEX_COLUMN
#undef QCORTEX_VECTOR

}  // namespace qcortex::QCORTEX_KERNEL
