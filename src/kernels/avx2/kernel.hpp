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

  static auto cells(Vector<std::int8_t, 16> bytes) {
    return Vector<Cell, 16>(_mm256_cvtepi8_epi16(__m128i(bytes)));
  }

  [[gnu::always_inline]] static Sums add(Sums sums, Cells neuron, Cells panel) {
    return sums + Sums(_mm256_madd_epi16(neuron, panel));
  }
};

}  // namespace qcortex::QCORTEX_KERNEL

#include "kernels/wide/unmasked.hpp"

#include "kernels/wide/broadcast.hpp"
