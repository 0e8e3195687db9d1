#pragma once

// Both operations are one product: two rows, held in registers, times the columns of a panel.

#include <arm_mve.h>

#include <algorithm>
#include <cstddef>
#include <cstdint>

namespace qcortex::QCORTEX_KERNEL {

inline constexpr int vector_bytes = 16;

/// Columns of `Operand`, cut into vectors. A pass takes `deep` vectors of each column, or one of
/// those left over, and they lie in the order in which it loads them.
template <class Operand>
class Panel {
 public:
  static constexpr int per_vector = vector_bytes / sizeof(Operand);

  static constexpr int vectors(int length) { return (length + per_vector - 1) / per_vector; }

  /// `room` is for that many columns, a multiple of four.
  Panel(std::byte* memory, int length, int room)
      : memory_(memory), vectors_(vectors(length)), room_(room) {}

  /// Where one value of the first column lies, and how many values further that of the next does.
  struct Place {
    Operand* first;
    int step;
  };

  Place place(unsigned index) const {
    const unsigned vector = index / per_vector;
    const unsigned pass = vector / deep * deep;
    const bool whole = pass + deep <= static_cast<unsigned>(vectors_);
    const unsigned start = whole ? pass * room_ + vector - pass : vector * room_;
    return {reinterpret_cast<Operand*>(memory_) + start * per_vector + index % per_vector,
            (whole ? deep : 1) * per_vector};
  }

  /// Whether `multiply` can ignore what `out` held. Only for bytes is that worth its flash.
  bool can_start_fresh() const { return sizeof(Operand) == 1 && vectors_ >= deep; }

  /// out[n * out_stride + c] += rows[n * stride ...] . column c, for `columns` rounded up to four.
  /// No more than `stride` values of a row are read.
  [[gnu::noinline]] void multiply(const Operand* rows, int stride, int count, int columns,
                                  std::int32_t* out, int out_stride, bool fresh) const {
    const int width = (columns + 3) / 4 * 4;
    for (int n = 0; n < count; n += 2, rows += 2 * stride, out += 2 * out_stride) {
      // A last row by itself is done twice over, which writes the same sums twice.
      const int other = n + 1 < count ? 1 : 0;
      Pass pass{memory_, reinterpret_cast<const std::int8_t*>(rows),
                reinterpret_cast<const std::int8_t*>(rows + other * stride),
                static_cast<int>(stride * sizeof(Operand))};
      int left = vectors_;
      if (sizeof(Operand) == 1 && fresh) {
        run<deep, true>(pass, out, out + other * out_stride, width);
        left -= deep;
      }
      for (; left >= deep; left -= deep) run<deep>(pass, out, out + other * out_stride, width);
      for (; left > 0; --left) run<1>(pass, out, out + other * out_stride, width);
    }
  }

 private:
  /// Two rows of this many vectors leave two of the eight registers for the panel.
  static constexpr int deep = 3;

  struct Pass {
    const std::byte* panel;
    const std::int8_t* upper;
    const std::int8_t* lower;
    int bytes_left;
  };

// Only even registers can accumulate, so the sums of four columns take all eight of them.
// clang-format off
#define QCORTEX_VECTOR(multiply, upper_sum, lower_sum, k, scratch) \
  "vldrb.8 " scratch ", [%[panel]], #16\n" \
  multiply ".s%c[bits] " upper_sum ", %q[upper" k "], " scratch "\n" \
  multiply ".s%c[bits] " lower_sum ", %q[lower" k "], " scratch "\n"
#define QCORTEX_COLUMN(upper_sum, lower_sum) \
  ".if %c[fresh]\n" QCORTEX_VECTOR("vmlav", upper_sum, lower_sum, "0", "q0") \
  ".else\n" QCORTEX_VECTOR("vmlava", upper_sum, lower_sum, "0", "q0") ".endif\n" \
  ".if %c[depth] > 1\n" \
  QCORTEX_VECTOR("vmlava", upper_sum, lower_sum, "1", "q1") \
  QCORTEX_VECTOR("vmlava", upper_sum, lower_sum, "2", "q0") \
  ".endif\n"
  // clang-format on

  template <int Depth, bool Fresh = false>
  [[gnu::always_inline]] void run(Pass& pass, std::int32_t* upper_out, std::int32_t* lower_out,
                                  int width) const {
    constexpr int last = (Depth - 1) * vector_bytes;
    const mve_pred16_t inside = vctp8q(pass.bytes_left - last);
    const int8x16_t upper2 = vldrbq_z_s8(pass.upper + last, inside);
    const int8x16_t lower2 = vldrbq_z_s8(pass.lower + last, inside);
    const auto whole = [](const std::int8_t* row, int8x16_t only) {
      return Depth > 1 ? vldrbq_s8(row) : only;
    };
    const std::byte* panel = pass.panel;
    // clang-format off
    asm volatile(
        "1: .if %c[fresh] == 0\n"
        "ldm %[upper_out], {r0, r2, r4, r6}\n"
        "ldm %[lower_out], {r8, r10, r12, lr}\n"
        ".endif\n"
        QCORTEX_COLUMN("r0", "r8") QCORTEX_COLUMN("r2", "r10")
        QCORTEX_COLUMN("r4", "r12") QCORTEX_COLUMN("r6", "lr")
        "stm %[upper_out]!, {r0, r2, r4, r6}\n"
        "stm %[lower_out]!, {r8, r10, r12, lr}\n"
        "cmp %[upper_out], %[end]\n"
        "bne 1b\n"
        : [panel] "+&r"(panel), [upper_out] "+&r"(upper_out), [lower_out] "+&r"(lower_out)
        : [end] "r"(upper_out + width), [bits] "i"(8 * sizeof(Operand)), [depth] "i"(Depth),
          [fresh] "i"(int{Fresh}),
          [upper0] "w"(whole(pass.upper, upper2)), [lower0] "w"(whole(pass.lower, lower2)),
          [upper1] "w"(whole(pass.upper + vector_bytes, upper2)),
          [lower1] "w"(whole(pass.lower + vector_bytes, lower2)),
          [upper2] "w"(upper2), [lower2] "w"(lower2)
        : "r0", "r2", "r4", "r6", "r8", "r10", "r12", "lr", "q0", "q1", "cc", "memory");
    // clang-format on
    pass.panel += Depth * vector_bytes * room_;
    pass.upper += Depth * vector_bytes;
    pass.lower += Depth * vector_bytes;
    pass.bytes_left -= Depth * vector_bytes;
  }

#undef QCORTEX_COLUMN
#undef QCORTEX_VECTOR

  std::byte* memory_;
  int vectors_;
  int room_;
};

}  // namespace qcortex::QCORTEX_KERNEL
