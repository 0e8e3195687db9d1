#pragma once

// Also the kernel `neon_dot`, when it is compiled with the dot-product extension.

#include <arm_neon.h>

#include <algorithm>
#include <cstdint>

#include "kernels/wide/vectors.hpp"

namespace qcortex::QCORTEX_KERNEL {

inline constexpr int width = 4;
inline constexpr int block = 48;
#ifdef __aarch64__
inline constexpr int group = 6;
#else
inline constexpr int group = 3;  // half the registers
#endif
inline constexpr int tile_vectors = 4;

template <class Operand>
struct Multiplier {
  using Cell = std::int16_t;
  using Cells = int16x4_t;
  using Sums = int32x4_t;
  static constexpr int depth = 1;
  static constexpr int bias = 0;

  static auto cells(Vector<std::int8_t, 4> bytes) {
    return __builtin_convertvector(bytes, Vector<Cell, 4>);
  }

  [[gnu::always_inline]] static Sums add(Sums sums, Cells neuron, Cells panel) {
    return vmlal_s16(sums, neuron, panel);
  }
};

#ifdef __ARM_FEATURE_DOTPROD
template <>
struct Multiplier<std::int8_t> {
  using Cell = std::int8_t;
  using Cells = int8x16_t;
  using Sums = int32x4_t;
  static constexpr int depth = 4;
  static constexpr int bias = 0;

  /// The bytes of two vectors of 16-bit values.
  static auto narrow(auto low, auto high) { return vuzp1q_s8(Cells(low), Cells(high)); }

  [[gnu::always_inline]] static Sums add(Sums sums, Cells neuron, Cells panel) {
    return vdotq_s32(sums, neuron, panel);
  }
};
#endif

/// NEON has no masked loads.
template <class Values>
struct Part {
  static constexpr int size = sizeof(Values);

  Part(int first, int length)
      : offset(2 * std::min(first, length)), bytes(std::min(2 * length - offset, size)) {}
  Values operator()(const void* row) const {
    const char* from = static_cast<const char*>(row) + offset;
    if (bytes == size) return load<Values>(from);
    char copy[size] = {};
    int done = 0;
#pragma GCC unroll 4
    for (int piece = size / 2; piece > 1; piece /= 2) {
      if ((bytes & piece) == 0) continue;
      __builtin_memcpy(copy + done, from + done, piece);
      done += piece;
    }
    return load<Values>(copy);
  }

  int offset;
  int bytes;
};

}  // namespace qcortex::QCORTEX_KERNEL

#include "kernels/wide/broadcast.hpp"
#include "kernels/wide/look_up.hpp"
