#pragma once

#include <cstdint>

namespace qcortex {

/// The exact sum of `count` products.
template <class Value>
std::int64_t wide_dot(const std::int16_t* row, const Value* values, int count) {
  std::int64_t sum = 0;
  for (int i = 0; i < count; ++i) sum += std::int64_t{row[i]} * values[i];
  return sum;
}

}  // namespace qcortex
