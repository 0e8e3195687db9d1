#pragma once

#include <cstdint>

#include "kernels/kernel.hpp"

namespace qcortex::QCORTEX_KERNEL {

/// Rounds `sums`, which have `fraction` fraction bits, to responses, and looks up their drives.
/// Both are rows of a tile, `block` long. Returns how many responses saturated.
template <class Response, class Operand>
[[gnu::flatten]] int activate(Response format, int fraction, Random noise, const std::int32_t* sums,
                              int count, const DriveTable<Operand>& table,
                              Operand* __restrict drives) {
  if (format.rounding == Rounding::nearest &&
      look_up(table, sums, count, fraction - format.fraction, largest(format), drives)) {
    return 0;
  }
  return quantise(
      format, fraction, noise, count, [=](int p) { return sums[p]; },
      [=, centre = table.centre](int p, std::int32_t response) { drives[p] = centre[response]; });
}

}  // namespace qcortex::QCORTEX_KERNEL
