#pragma once

#include <bit>
#include <cstdint>

#include "qcortex/random.hpp"

namespace qcortex {

enum class Rounding : std::uint8_t {
  nearest,    ///< ties go up
  truncate,   ///< towards minus infinity, as dropping bits does
  stochastic  ///< up with the probability of the dropped fraction, from the seed
};

/// A signed fixed-point format, chosen at run time. A raw value r stands for r / 2^fraction.
struct Format {
  std::int8_t bits;
  std::int8_t fraction;
  Rounding rounding = Rounding::nearest;

  friend constexpr bool operator==(Format, Format) = default;
};

/// A format in a type, which the compiler folds into the arithmetic.
template <int Bits, int Fraction>
struct Fixed {
  static constexpr int bits = Bits;
  static constexpr int fraction = Fraction;
  static constexpr Rounding rounding = Rounding::nearest;
  static constexpr Format format{Bits, Fraction};
};

/// Ranges are symmetric, so negating a value never overflows.
template <class AnyFormat>
[[gnu::always_inline]] constexpr std::int32_t largest(AnyFormat format) {
  return static_cast<std::int32_t>((std::uint32_t{1} << (format.bits - 1)) - 1);
}

template <class Wide>
[[gnu::always_inline]] constexpr std::int32_t saturate(Wide value, std::int32_t limit) {
  const Wide capped = value < limit ? value : Wide{limit};
  return static_cast<std::int32_t>(capped > -limit ? capped : Wide{-limit});
}

template <class Wide>
[[gnu::always_inline]] constexpr std::int16_t saturate16(Wide value) {
  return static_cast<std::int16_t>(saturate(value, INT16_MAX));
}

/// value / 2^shift to nearest, ties up. The caller leaves room for the half that is added.
template <class Wide>
[[gnu::always_inline]] constexpr Wide round_shift(Wide value, int shift) {
  return (value + ((Wide{1} << shift) >> 1)) >> shift;
}

/// value / 2^shift to nearest for any value, and for a negative shift too if the result fits.
[[gnu::always_inline]] constexpr std::int32_t rescale(std::int32_t value, int shift) {
  const int down = shift > 0 ? shift : 0;
  const std::int32_t half = (std::int32_t{1} << down) >> 1;
  return ((value >> down) + ((value & half) != 0 ? 1 : 0)) << (down - shift);
}

[[gnu::always_inline]] constexpr std::int32_t magnitude(std::int32_t value) {
  return value < 0 ? -value : value;
}

[[gnu::always_inline]] constexpr std::int32_t sign(std::int32_t value) {
  return saturate(value, 1);
}

// A kernel may overload these three for an index that stands for several values.

template <class Body>
[[gnu::flatten]] constexpr void sweep(int count, Body body) {
  for (int i = 0; i < count; ++i) body(i);
}

[[gnu::always_inline]] constexpr std::int32_t draw(Random noise, int index) {
  return static_cast<std::int32_t>(noise.at(index));
}

/// `saturate`, counted in `clipped`.
[[gnu::always_inline]] constexpr std::int32_t clip(int /*index*/, std::int32_t value,
                                                   std::int32_t limit, int& clipped) {
  const std::int32_t held = saturate(value, limit);
  clipped += held != value ? 1 : 0;
  return held;
}

/// Calls `loop(round)`, where `round(value, index)` drops `shift` bits as `format` rounds.
/// The choice is made outside the loop, which can then be vectorised.
template <class AnyFormat, class Loop>
[[gnu::flatten]] constexpr auto with_rounding(AnyFormat format, int shift, Random noise,
                                              Loop loop) {
  const std::int32_t dropped = (std::int32_t{1} << shift) - 1;
  if (format.rounding == Rounding::stochastic) {
    return loop(
        [=](auto value, auto index) { return (value + (draw(noise, index) & dropped)) >> shift; });
  }
  const std::int32_t bias = format.rounding == Rounding::nearest ? (dropped + 1) / 2 : 0;
  return loop([=](auto value, auto) { return (value + bias) >> shift; });
}

/// Rounds and saturates `exact(i)`, which has `fraction` fraction bits, to `format`, and hands
/// it to `store(i, raw)`, for i from 0 to count - 1. Returns how many values saturated.
template <class AnyFormat, class Count, class Exact, class Store>
[[gnu::flatten]] constexpr int quantise(AnyFormat format, int fraction, Random noise, Count count,
                                        Exact exact, Store store) {
  const std::int32_t limit = largest(format);
  return with_rounding(format, fraction - format.fraction, noise, [=](auto round) {
    int saturated = 0;
    sweep(count, [&](auto i) { store(i, clip(i, round(exact(i), i), limit, saturated)); });
    return saturated;
  });
}

/// The square root, rounded down, of the leading 32 bits of `value` (an even number are dropped).
[[gnu::always_inline]] constexpr std::uint32_t root(std::uint64_t value) {
  const int dropped = (std::bit_width(static_cast<std::uint32_t>(value >> 32)) + 1) / 2;
  const auto leading = static_cast<std::uint32_t>(value >> (2 * dropped));
  if (leading == 0) return 0;
  std::uint32_t guess = std::uint32_t{1} << ((std::bit_width(leading) + 1) / 2);
  for (std::uint32_t quotient = leading / guess; quotient < guess; quotient = leading / guess) {
    guess = (guess + quotient) / 2;
  }
  return guess << dropped;
}

}  // namespace qcortex
