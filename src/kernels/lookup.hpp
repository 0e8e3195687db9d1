#pragma once

#include <cstdint>

#include "qcortex/fixed.hpp"

namespace qcortex::QCORTEX_KERNEL {

/// The drive for each raw response r, at `centre[r]`, for r from -2^(bits-1) to 2^(bits-1) - 1.
template <class Operand>
struct DriveTable {
  const Operand* centre;
  std::int32_t peak;  ///< the largest magnitude
  bool odd;           ///< whether centre[-r] is -centre[r] throughout
};

/// Rounds `sums`, which have `fraction` fraction bits, to responses, and looks up their drives.
/// Returns how many responses saturated.
template <class Response, class Operand>
int look_up(Response format, int fraction, Random noise, const std::int32_t* sums, int count,
            const DriveTable<Operand>& table, Operand* __restrict drives) {
  return quantise(
      format, fraction, noise, count, [=](int p) { return sums[p]; },
      [=, centre = table.centre](int p, std::int32_t response) { drives[p] = centre[response]; });
}

}  // namespace qcortex::QCORTEX_KERNEL
