#pragma once

#include <cstdint>

namespace qcortex::QCORTEX_KERNEL {

/// At most 2^11 products under 2^46 each, so 64 bits hold the sum.
template <class Left>
std::int64_t dot(const Left* left, const std::int16_t* right, int count) {
  std::int64_t sum = 0;
  for (int i = 0; i < count; ++i) sum += std::int64_t{left[i]} * right[i];
  return sum;
}

}  // namespace qcortex::QCORTEX_KERNEL
