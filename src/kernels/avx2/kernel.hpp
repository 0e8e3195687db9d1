#pragma once

#include <immintrin.h>

#include <algorithm>
#include <cstddef>
#include <cstdint>

#include "kernels/wide/vectors.hpp"

namespace qcortex::QCORTEX_KERNEL {

inline constexpr int width = 8;
inline constexpr int block = 96;
inline constexpr int group = 5;
inline constexpr int tile_vectors = 2;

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

/// Masks go by pairs of values, so an odd one out is fetched alone.
template <class Values>
struct Part {
  using Shorts = Vector<std::int16_t, 2 * width>;
  static constexpr Shorts places{0, 1, 2, 3, 4, 5, 6, 7, 8, 9, 10, 11, 12, 13, 14, 15};

  Part(int first, int length)
      : offset(2 * std::min(first, length)),
        last(2 * (length - 1)),
        pairs(places < static_cast<std::int16_t>(length - first)),
        odd(places == static_cast<std::int16_t>(length - first - 1)) {}
  Values operator()(const void* row) const {
    const char* bytes = static_cast<const char*>(row);
    const auto* from = reinterpret_cast<const int*>(bytes + offset);
    return Values(Shorts(_mm256_maskload_epi32(from, __m256i(pairs))) |
                  (odd & load<std::int16_t>(bytes + last)));
  }

  std::ptrdiff_t offset;
  std::ptrdiff_t last;
  Shorts pairs;
  Shorts odd;
};

}  // namespace qcortex::QCORTEX_KERNEL

#include "kernels/avx2/bytes.hpp"
#include "kernels/wide/look_up.hpp"

#include "kernels/wide/broadcast.hpp"
