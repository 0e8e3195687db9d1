#pragma once

#include <immintrin.h>

#include <cstdint>

#include "kernels/wide/vectors.hpp"

namespace qcortex::QCORTEX_KERNEL {

inline constexpr int width = 16;
inline constexpr int block = 128;
inline constexpr int group = 6;
inline constexpr int tile_vectors = 4;

template <class Operand>
struct Multiplier {
  using Cell = Operand;
  using Cells = __m512i;
  using Sums = Vector<std::uint32_t, width>;
  static constexpr int depth = 4 / sizeof(Cell);
  static constexpr int bias = sizeof(Cell) == 1 ? 128 : 0;

  static auto cells(Vector<Operand, width * depth> values) { return values; }

  // In assembly, because GCC 12 copies the sums around the intrinsics.
  [[gnu::always_inline]] static Sums add(Sums sums, Cells neuron, Cells panel) {
    if constexpr (sizeof(Cell) == 1) {
      asm("vpdpbusd %2, %1, %0" : "+v"(sums) : "v"(neuron), "v"(panel));
    } else {
      asm("vpdpwssd %2, %1, %0" : "+v"(sums) : "v"(neuron), "v"(panel));
    }
    return sums;
  }
};

/// The first `bytes` of a vector, at least one and at most all, and zeros for the rest.
template <class Values>
[[gnu::always_inline]] inline Values load_part(const void* from, int bytes) {
  return Values(_mm512_maskz_loadu_epi8(~std::uint64_t{0} >> (64 - bytes), from));
}

}  // namespace qcortex::QCORTEX_KERNEL

#include "kernels/avx512/look_up.hpp"
#include "kernels/wide/broadcast.hpp"
