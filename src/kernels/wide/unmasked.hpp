#pragma once

// For instruction sets with neither masked loads nor a large table look-up.

#include <cstdint>

#include "kernels/drive_table.hpp"
#include "kernels/wide/vectors.hpp"

namespace qcortex::QCORTEX_KERNEL {

/// The first `bytes` of a vector, at least one and at most all, and zeros for the rest.
template <class Values>
[[gnu::always_inline]] inline Values load_part(const void* from, int bytes) {
  constexpr int size = sizeof(Values);
  if (bytes == size) return load<Values>(from);
  char copy[size] = {};
  int done = 0;
#pragma GCC unroll 8
  for (int piece = size / 2; piece > 0; piece /= 2) {
    if ((bytes & piece) == 0) continue;
    __builtin_memcpy(copy + done, static_cast<const char*>(from) + done, piece);
    done += piece;
  }
  return load<Values>(copy);
}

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
