#pragma once

#include <immintrin.h>

#include <cstdint>

#include "kernels/wide/vectors.hpp"

namespace qcortex::QCORTEX_KERNEL {

inline constexpr int width = 8;
inline constexpr int block = 96;
inline constexpr int group = 5;
inline constexpr int tile_vectors = 2;

/// Bytes are widened: the byte instruction saturates, and working round that costs all it gains.
template <class Operand>
struct Multiplier {
  using Cell = std::int16_t;
  using Cells = __m256i;
  using Sums = Vector<std::uint32_t, width>;
  static constexpr int depth = 2;
  static constexpr int bias = 0;

  [[gnu::always_inline]] static Sums add(Sums sums, Cells neuron, Cells panel) {
    return sums + Sums(_mm256_madd_epi16(neuron, panel));
  }
};

/// Zero-extends 16-bit elements, and sign-extends bytes.
template <class Wide, class Narrow>
[[gnu::always_inline]] inline Wide widen(Narrow values) {
  return Wide(sizeof values[0] == 1 ? _mm256_cvtepi8_epi16(__m128i(values))
                                    : _mm256_cvtepu16_epi32(__m128i(values)));
}

}  // namespace qcortex::QCORTEX_KERNEL

#include "kernels/wide/unmasked.hpp"

#include "kernels/wide/broadcast.hpp"
