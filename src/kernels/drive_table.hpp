#pragma once

#include <cstdint>

#include "kernels/target.hpp"
#include "qcortex/fixed.hpp"

namespace qcortex::QCORTEX_KERNEL {

/// The drive for each raw response r, at `centre[r]`, for r from -2^(bits-1) to 2^(bits-1) - 1.
template <class Operand>
struct DriveTable {
  const Operand* centre;
  std::int32_t peak;  ///< the largest magnitude
  bool odd;           ///< whether centre[-r] is -centre[r] throughout
};

}  // namespace qcortex::QCORTEX_KERNEL
