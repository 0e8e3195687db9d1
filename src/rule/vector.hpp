#pragma once

// What the body of a sweep does with one value. kernels/lanes.hpp says how it becomes several.

#include <cstdint>

#include "kernels/lanes.hpp"
#include "qcortex/fixed.hpp"

namespace qcortex::QCORTEX_KERNEL {

template <class Value>
[[gnu::always_inline]] inline std::int32_t read(const Value* row, int index) {
  return row[index];
}

template <class Value>
[[gnu::always_inline]] inline void write(Value* row, int index, std::int32_t value) {
  row[index] = static_cast<Value>(value);
}

[[gnu::always_inline]] inline void add_up(std::uint32_t& total, std::int32_t value) {
  total += value;
}

[[gnu::always_inline]] inline void add_products(std::int64_t& total, std::int32_t left,
                                                std::int32_t right) {
  total += std::int64_t{left} * right;
}

[[gnu::always_inline]] inline void raise_peak(std::int32_t& peak, std::int32_t value) {
  peak = peak > magnitude(value) ? peak : magnitude(value);
}

[[gnu::always_inline]] inline auto at_least(auto value, auto least) {
  return value > least ? value : least;
}

[[gnu::always_inline]] inline auto at_most(auto value, auto most) {
  return value < most ? value : most;
}

/// `saturate`, in the form that suits values that seldom need it.
[[gnu::always_inline]] inline auto saturate_seldom(auto index, auto value, std::int32_t limit) {
  int uncounted = 0;
  return clip(index, value, limit, uncounted);
}

/// At most 2^15 products of at most 2^46 each, so 64 bits hold the sum.
template <class Left>
std::int64_t dot(const Left* left, const std::int16_t* right, int count) {
  std::int64_t sum = 0;
  sweep(ragged(count), [&](auto i) { add_products(sum, read(left, i), read(right, i)); });
  return sum;
}

template <class Value>
std::int64_t sum_of_squares(const Value* values, int count) {
  return dot(values, values, count);
}

}  // namespace qcortex::QCORTEX_KERNEL
