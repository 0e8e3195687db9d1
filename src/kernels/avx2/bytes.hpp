#pragma once

// Bytes on AVX2: their products, and their drive table.

#include <immintrin.h>

#include <algorithm>
#include <cstdint>

#include "kernels/drive_table.hpp"
#include "kernels/wide/vectors.hpp"

namespace qcortex::QCORTEX_KERNEL {

/// VPMADDUBSW is twice as fast as the 16-bit product only while its results are added up in 16
/// bits, each half of a lane for itself. Cauchy-Schwarz shows when that is exact, from the energy
/// (the sum of squares) of the cells that meet in each half.
template <>
struct Multiplier<std::int8_t> {
  using Cell = std::int8_t;
  using Cells = __m256i;
  using Sums = Vector<std::uint32_t, width>;
  static constexpr int depth = 4;
  static constexpr int bias = 128;

  /// Exact for any cells, which it takes without the bias.
  struct Wary {
    using Cells = Vector<std::int16_t, 2 * width>;
    static constexpr int bias = 0;

    [[gnu::always_inline]] static Sums add(Sums sums, Cells neuron, Cells panel) {
      const auto products = [](Cells a, Cells b) {
        return Sums(_mm256_madd_epi16(__m256i(a >> 8), __m256i(b >> 8)));
      };
      sums += products(neuron, panel) + products(neuron << 8, panel << 8);
      asm("" : "+x"(sums));  // or GCC forms all of a tile's products first, and spills them
      return sums;
    }
  };

  static auto cells(Vector<Cell, width * depth> values) { return values ^ Cell(bias); }

  /// The bytes of two vectors of 16-bit values.
  static auto narrow(auto low, auto high) {
    return _mm256_permute4x64_epi64(_mm256_packs_epi16(Cells(low), Cells(high)), 0b11'01'10'00);
  }

  [[gnu::always_inline]] static Sums add(Sums sums, Cells neuron, Cells panel) {
    const Cells products = _mm256_maddubs_epi16(neuron, panel);
    asm("vpaddw %1, %0, %0" : "+x"(sums) : "x"(products));  // GCC 12 would copy the sums around
    return sums;
  }

  static Sums widen(Sums halves) {
    return Sums(_mm256_madd_epi16(Cells(halves), _mm256_set1_epi16(1)));
  }

  static Sums start(const auto* words, int count, int step) {
    Sums biased{};
    for (; count > 0; --count, words += step) {
      biased = add(biased, _mm256_set1_epi8(Cell(bias)), Cells(*words));
    }
    return Sums(_mm256_sub_epi16(Cells{}, Cells(biased)));
  }

  /// The most energy of a neuron's cells at which, against these words, no pair of products
  /// saturates and no sum leaves 16 bits.
  static int allowed(const auto* words, int count, int step) {
    Cells energies{};
    Cells pairs{};
    for (; count > 0; --count, words += step) {
      const Cells sizes = _mm256_abs_epi8(Cells(*words));
      energies = add_energy(energies, sizes);
      pairs = _mm256_max_epu16(pairs, _mm256_maddubs_epi16(sizes, _mm256_set1_epi8(1)));
    }
    const int energy = greatest(energies);
    if (energy == UINT16_MAX) return -1;
    const int peak = INT16_MAX / std::max(greatest(pairs), 1) - bias;
    return std::min({INT16_MAX * INT16_MAX / std::max(energy, 1), UINT16_MAX - 1,
                     peak < INT8_MAX ? peak * peak : UINT16_MAX});
  }

  /// The greatest energy among rows of biased cells, which are whole vectors long.
  static int energy(const Cell* cells, int length, int rows) {
    Cells most{};
    for (; rows > 0; --rows) {
      Cells sum{};
      for (const Cell* end = cells + length; cells != end; cells += sizeof sum) {
        sum = add_energy(sum, _mm256_abs_epi8(load<Cells>(cells) ^ _mm256_set1_epi8(Cell(bias))));
      }
      sum = _mm256_adds_epu16(sum, _mm256_permute4x64_epi64(sum, 0b01'00'11'10));
      sum = _mm256_adds_epu16(sum, _mm256_shuffle_epi32(sum, 0b01'00'11'10));
      sum = _mm256_adds_epu16(sum, _mm256_shuffle_epi32(sum, 0b10'11'00'01));
      most = _mm256_max_epu16(most, sum);
    }
    return greatest(most);
  }

 private:
  /// Saturates at UINT16_MAX.
  static Cells add_energy(Cells energies, Cells sizes) {
    return _mm256_adds_epu16(energies, _mm256_maddubs_epi16(sizes, sizes));
  }

  static int greatest(Cells halves) {
    const __m128i folded =
        _mm_max_epu16(_mm256_castsi256_si128(halves), _mm256_extracti128_si256(halves, 1));
    return UINT16_MAX - _mm_extract_epi16(_mm_minpos_epu16(~folded), 0);
  }
};

/// 32 sums at a time. VPSHUFB reads 16 entries, and gives zero for a negative index. So each run of
/// 16 is held as its difference from the run before, and the differences that are reached add up.
inline bool look_up(const DriveTable<std::int8_t>& table, const std::int32_t* sums, int count,
                    int shift, std::int32_t limit, std::int8_t* drives) {
  using Bytes = Vector<std::uint8_t, 32>;
  constexpr int runs = 8;
  if (!table.odd || limit != INT8_MAX || shift < 1 || shift > 8) return false;
  Bytes differences[runs];
  Bytes before{};
#pragma GCC unroll 8
  for (int run = 0; run < runs; ++run) {
    const auto entries = Bytes(_mm256_broadcastsi128_si256(load<__m128i>(table.centre + 16 * run)));
    differences[run] = entries - before;
    before = entries;
  }
  const auto rounded = [=](int p) {
    return _mm256_mulhrs_epi16(
        _mm256_packs_epi32(load<__m256i>(sums + p), load<__m256i>(sums + p + 8)),
        _mm256_set1_epi16(static_cast<std::int16_t>(1 << (15 - shift))));
  };
  const __m256i in_order = _mm256_setr_epi32(0, 4, 1, 5, 2, 6, 3, 7);
  for (int first = 0; first < count; first += 32) {
    const __m256i low = rounded(first);
    const __m256i high = rounded(first + 16);
    const __m256i sizes = _mm256_permutevar8x32_epi32(
        _mm256_packus_epi16(_mm256_abs_epi16(low), _mm256_abs_epi16(high)), in_order);
    if (_bzhi_u32(_mm256_movemask_epi8(sizes), count - first) != 0) return false;
    Bytes positive{};
#pragma GCC unroll 8
    for (int run = 0; run < runs; ++run) {
      const Bytes index = Bytes(sizes) - static_cast<std::uint8_t>(16 * run);
      positive += Bytes(_mm256_shuffle_epi8(__m256i(differences[run]), __m256i(index)));
    }
    const __m256i signs = _mm256_permutevar8x32_epi32(_mm256_packs_epi16(low, high), in_order);
    store(drives + first, _mm256_sign_epi8(__m256i(positive), signs));
  }
  return true;
}

}  // namespace qcortex::QCORTEX_KERNEL
