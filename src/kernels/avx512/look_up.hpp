#pragma once

#include <immintrin.h>

#include <bit>
#include <cstdint>

#include "kernels/drive_table.hpp"
#include "kernels/wide/vectors.hpp"

namespace qcortex::QCORTEX_KERNEL {

/// A stretch of a drive table, in registers.
template <class Operand>
class NearDrives {
 public:
  using Shorts = Vector<std::int16_t, 32>;
  static constexpr int entries = sizeof(Operand) == 1 ? 128 : 256;

  explicit NearDrives(const Operand* start) {
#pragma GCC unroll 8
    for (int i = 0; i < registers; ++i)
      parts_[i] = load<__m512i>(start + i * (64 / sizeof(Operand)));
  }

  [[gnu::always_inline]] Shorts at(Shorts index) const {
    if constexpr (sizeof(Operand) == 1) {
      return pick(0, index >> 1) << (~index << 3 & 8) >> 8;
    } else {
      const auto odd_quarter = (index & 64) != 0;
      return (index & 128) != 0 ? (odd_quarter ? pick(6, index) : pick(4, index))
                                : (odd_quarter ? pick(2, index) : pick(0, index));
    }
  }

 private:
  static constexpr int registers = entries * sizeof(Operand) / 64;

  [[gnu::always_inline]] Shorts pick(int part, Shorts index) const {
    return Shorts(_mm512_permutex2var_epi16(parts_[part], __m512i(index), parts_[part + 1]));
  }

  __m512i parts_[registers];
};

/// 32 sums at a time. The rare response beyond the registers is looked up alone. They hold the
/// start of the positive half of an `Odd` table, and the middle of any other.
template <bool Odd, class Operand>
bool look_up_near(const DriveTable<Operand>& table, const std::int32_t* sums, int count, int shift,
                  std::int32_t limit, Operand* drives) {
  using Near = NearDrives<Operand>;
  using Shorts = typename Near::Shorts;
  constexpr std::int16_t below = Odd ? 0 : Near::entries / 2;
  const std::int32_t half = 1 << shift >> 1;
  const auto rounded = [=](int p) {
    return __m512i((load<Vector<std::int32_t, 16>>(sums + p) + half) >> shift);
  };
  const Near near(table.centre - below);
  for (int first = 0; first < count; first += 32) {
    const auto packed =
        Vector<std::int64_t, 8>(_mm512_packs_epi32(rounded(first), rounded(first + 16)));
    const auto response = __m512i(__builtin_shufflevector(packed, packed, 0, 2, 4, 6, 1, 3, 5, 7));
    const __m512i index =
        Odd ? _mm512_abs_epi16(response) : _mm512_add_epi16(response, _mm512_set1_epi16(below));
    auto drive = __m512i(near.at(Shorts(index)));
    if (Odd) drive = _mm512_mask_sub_epi16(drive, _mm512_movepi16_mask(response), __m512i{}, drive);
    store(drives + first, __builtin_convertvector(Shorts(drive), Vector<Operand, 32>));
    std::uint32_t far = _mm512_cmpge_epu16_mask(index, _mm512_set1_epi16(Near::entries));
    for (; far != 0; far &= far - 1) {
      const int p = first + std::countr_zero(far);
      if (p >= count) break;
      const std::int32_t lone = round_shift(sums[p], shift);
      if (magnitude(lone) > limit) return false;
      drives[p] = table.centre[lone];
    }
  }
  return true;
}

template <class Operand>
bool look_up(const DriveTable<Operand>& table, const std::int32_t* sums, int count, int shift,
             std::int32_t limit, Operand* drives) {
  if (limit < NearDrives<Operand>::entries - 1) return false;
  return table.odd ? look_up_near<true>(table, sums, count, shift, limit, drives)
                   : look_up_near<false>(table, sums, count, shift, limit, drives);
}

}  // namespace qcortex::QCORTEX_KERNEL
