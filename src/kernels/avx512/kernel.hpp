#pragma once

#include <immintrin.h>

#include <algorithm>
#include <cstddef>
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

  static auto cells(Vector<Operand, width * depth> values) { return values ^ Cell(bias); }

  /// The bytes of two vectors of 16-bit values.
  static auto narrow(auto low, auto high) {
    const auto packed = _mm512_packs_epi16(__m512i(low), __m512i(high));
    return __builtin_shufflevector(packed, packed, 0, 2, 4, 6, 1, 3, 5, 7);
  }

  static Sums start(const auto* words, int count, int step) {
    Sums biased{};
    for (; count > 0; --count, words += step) {
      biased += add(Sums{}, _mm512_set1_epi8(Cell(bias)), Cells(*words));
    }
    return -biased;
  }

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

template <class Values>
struct Part {
  Part(int first, int length)
      : offset(2 * std::min(first, length)),
        mask(_bzhi_u32(~0U, std::clamp(length - first, 0, 32))) {}
  Values operator()(const void* row) const {
    return Values(_mm512_maskz_loadu_epi16(mask, static_cast<const char*>(row) + offset));
  }

  std::ptrdiff_t offset;
  __mmask32 mask;
};

}  // namespace qcortex::QCORTEX_KERNEL

#include "kernels/avx512/look_up.hpp"
#include "kernels/wide/broadcast.hpp"
