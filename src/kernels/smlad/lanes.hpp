#pragma once

// One value at a time, in the form that takes the fewest instructions. See ../lanes.hpp.

#include <arm_acle.h>

#include <cstdint>

namespace qcortex::QCORTEX_KERNEL {

struct Count {
  int count;
};

struct Index {
  int index;
  operator int() const { return index; }
};

using qcortex::sweep;

constexpr Count whole(int count) { return {count}; }
constexpr Count ragged(int count) { return {count}; }

template <class Body>
[[gnu::flatten]] void sweep(Count all, Body body) {
  int i = 0;
  do body(Index{i});
  while (++i != all.count);
}

/// Saturation is rare, so one unsigned comparison and a branch guard both ends.
[[gnu::always_inline]] inline std::int32_t clip(Index /*at*/, std::int32_t value,
                                                std::int32_t limit, int& clipped) {
  const auto half = static_cast<std::uint32_t>(limit);
  if (value + half > 2 * half) [[unlikely]] {
    ++clipped;
    value = value < 0 ? -limit : limit;
    asm volatile("");  // keeps the branch
  }
  return value;
}

/// Two values at any alignment, in one LDR.
[[gnu::always_inline]] inline std::uint32_t load_pair(const std::int16_t* values) {
  std::uint32_t pair;
  __builtin_memcpy(&pair, values, sizeof pair);
  return pair;
}

[[gnu::always_inline]] inline std::uint32_t low_halves(std::uint32_t first, std::uint32_t second) {
  std::uint32_t pair;
  asm("pkhbt %0, %1, %2, lsl #16" : "=r"(pair) : "r"(first), "r"(second));
  return pair;
}

[[gnu::always_inline]] inline std::uint32_t high_halves(std::uint32_t first, std::uint32_t second) {
  std::uint32_t pair;
  asm("pkhtb %0, %2, %1, asr #16" : "=r"(pair) : "r"(first), "r"(second));
  return pair;
}

[[gnu::noinline]] inline std::int64_t dot(const std::int16_t* left, const std::int16_t* right,
                                          int count) {
  std::int64_t sum = 0;
  for (const std::int16_t* end = left + count / 8 * 8; left != end; left += 8, right += 8) {
#pragma GCC unroll 4
    for (int i = 0; i < 8; i += 2) sum = __smlald(load_pair(left + i), load_pair(right + i), sum);
  }
  for (int i = 0; i < count % 8; ++i) sum += std::int64_t{left[i]} * right[i];
  return sum;
}

/// For whitening 8-bit pixels.
inline std::int64_t dot(const std::uint8_t* left, const std::int16_t* right, int count) {
  std::int64_t sum = 0;
  for (const std::uint8_t* end = left + count / 8 * 8; left != end; left += 8, right += 8) {
#pragma GCC unroll 2
    for (int i = 0; i < 8; i += 4) {
      std::uint32_t bytes;
      __builtin_memcpy(&bytes, left + i, sizeof bytes);
      const std::uint32_t first = load_pair(right + i);
      const std::uint32_t second = load_pair(right + i + 2);
      sum = __smlald(__uxtb16(bytes), low_halves(first, second), sum);
      sum = __smlald(__uxtb16(bytes >> 8), high_halves(first, second), sum);
    }
  }
  for (int i = 0; i < count % 8; ++i) sum += left[i] * right[i];
  return sum;
}

}  // namespace qcortex::QCORTEX_KERNEL
