#pragma once

#include <cstdint>

#include "kernels/wide/vectors.hpp"

namespace qcortex::QCORTEX_KERNEL {

/// What rule/vector.hpp's does, which compilers vectorise in 64-bit multiplies.
inline std::int64_t dot(const std::int16_t* left, const std::int16_t* right, int count) {
  using Unit = Multiplier<std::int16_t>;
  using Cells = Unit::Cells;
  using Values = Vector<std::int16_t, width * Unit::depth>;
  using Longs = Vector<std::int64_t, width / 2>;
  constexpr int step = width * Unit::depth;
  std::int64_t total = 0;
  if (count <= 8) {  // adding up the lanes would take longer
#pragma GCC unroll 8
    for (int i = 0; i < count; ++i) total += std::int64_t{left[i]} * right[i];
    return total;
  }
  Longs sums{};
  const auto add = [&](auto slice) {
    // Two products may reach 2^31, but stay above -2^31.
    const auto less_one = Unit::add(Unit::Sums{} - 1, Cells(slice(left)), Cells(slice(right)));
    sums += (Longs(less_one) >> 32) + (Longs(less_one) << 32 >> 32) + 2;
  };
  int first = 0;
  for (; first + step <= count; first += step) add(Whole<Values>(first, count));
  if (first < count) add(Part<Values>(first, count));
  for (int i = 0; i < width / 2; ++i) total += sums[i];
  return total;
}

}  // namespace qcortex::QCORTEX_KERNEL
