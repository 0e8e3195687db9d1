#pragma once

// For instruction sets that cannot hold a table in registers.

#include <cstdint>

#include "kernels/drive_table.hpp"

namespace qcortex::QCORTEX_KERNEL {

/// Rounds in vectors, and only then reads the table.
template <class Operand>
bool look_up(const DriveTable<Operand>& table, const std::int32_t* sums, int count, int shift,
             std::int32_t limit, Operand* __restrict drives) {
  std::int32_t responses[block];
  std::int32_t peak = 0;
  for (int p = 0; p < count; ++p) {
    responses[p] = round_shift(sums[p], shift);
    peak = peak > magnitude(responses[p]) ? peak : magnitude(responses[p]);
  }
  if (peak > limit) return false;
  const Operand* centre = table.centre;
#pragma GCC unroll 8
  for (int p = 0; p < count; ++p) drives[p] = centre[responses[p]];
  return true;
}

}  // namespace qcortex::QCORTEX_KERNEL
