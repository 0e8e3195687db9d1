#pragma once

// One value at a time, in the form that takes the fewest instructions. See ../lanes.hpp.

#include <arm_acle.h>

#include <algorithm>
#include <cstdint>

namespace qcortex::QCORTEX_KERNEL {

/// Two int16 values, the first in the low half.
using Pair [[gnu::may_alias]] = std::uint32_t;

using Uniform = std::int32_t;

struct Count {
  int count;
};

/// Each use hides the index from the compiler, which would otherwise keep multiples of it, or a
/// pointer for each row, in registers that the loop needs.
struct Index {
  int& index;
  [[gnu::always_inline]] operator int() const {
    asm volatile("" : "+r"(index));
    return index;
  }
};

using qcortex::sweep;

constexpr Count whole(int count) { return {count}; }
constexpr Count ragged(int count) { return {count}; }

template <class Body>
[[gnu::always_inline, gnu::flatten]] inline void sweep(Count all, Body body) {
  int i = all.count - 1;
  do body(Index{i});
  while (--i >= 0);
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

// Compilers take three and four instructions for these.

[[gnu::always_inline]] inline std::int32_t magnitude(std::int32_t value) {
  std::int32_t flipped = value ^ value >> 31;
  asm("" : "+r"(flipped));
  return flipped - (value >> 31);
}

[[gnu::always_inline]] inline std::int32_t sign(std::int32_t value) {
  return static_cast<std::int32_t>(__ssat(value, 2)) | value >> 31;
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

/// Moves a pointer in such a way that the load or store before it does so.
template <class Value>
[[gnu::always_inline]] inline void step_on(Value*& pointer, int count) {
  pointer += count;
  asm("" : "+r"(pointer));
}

/// See ../portable/lanes.hpp.
[[gnu::noinline]] inline bool attenuate(std::int16_t* values, int count, std::int32_t& gain,
                                        int shift, std::int32_t limit) {
  if (shift < 17) return false;
  const std::int32_t factor = gain << (32 - shift);  // leaves each result in a top half
  constexpr std::int32_t half = 1 << 15;
  // No value is larger than the length of the part that it is in, and each has about half of them.
  std::int32_t squares[2]{};
  gain = 1 << shift;
  for (const std::int16_t* end = values + count % 4U; values != end; ++values) {
    *values = static_cast<std::int16_t>(__smlawb(factor, *values, half) >> 16);
    squares[0] += *values * *values;
  }
  if (unsigned fours = count / 4U; fours != 0) {
    do {
#pragma GCC unroll 2
      for (std::int32_t& part : squares) {
        const std::uint32_t given = load_pair(values);
        const std::uint32_t pair =
            high_halves(__smlawb(factor, given, half), __smlawt(factor, given, half));
        __builtin_memcpy(values, &pair, sizeof pair);
        step_on(values, 2);
        part = __smlad(pair, pair, part);
      }
    } while (--fours != 0);
  }
  return std::max(squares[0], squares[1]) <= limit * limit;
}

[[gnu::noinline]] inline std::int64_t dot(const std::int16_t* left, const std::int16_t* right,
                                          int count) {
  std::int64_t sum = 0;
  for (const std::int16_t* end = left + count / 8U * 8; left != end; left += 8, right += 8) {
#pragma GCC unroll 4
    for (int i = 0; i < 8; i += 2) sum = __smlald(load_pair(left + i), load_pair(right + i), sum);
  }
  for (unsigned i = 0; i < count % 8U; ++i) sum += std::int64_t{left[i]} * right[i];
  return sum;
}

[[gnu::noinline]] inline std::int64_t sum_of_squares(const std::int16_t* values, int count) {
  std::int64_t sum = 0;
  const auto add = [&](std::uint32_t pair) { sum = __smlald(pair, pair, sum); };
  if (count % 2 != 0) add(static_cast<std::uint16_t>(*values++));
  for (const std::int16_t* end = values + (count & 6); values != end; values += 2) {
    add(load_pair(values));
  }
  if (count < 8) return sum;
  unsigned eights = count / 8U;
  do {
#pragma GCC unroll 4
    for (int i = 0; i < 4; ++i) {
      add(load_pair(values));
      step_on(values, 2);
    }
  } while (--eights != 0);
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
