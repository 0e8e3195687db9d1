#pragma once

// One value at a time, in plain loops. See ../lanes.hpp.

#include <cstdint>

namespace qcortex::QCORTEX_KERNEL {

/// A number that all lanes multiply by, or add.
using Uniform = std::int32_t;

/// The count for a sweep of a padded row, or of a row of a tile. Lanes may run past its end.
constexpr int whole(int count) { return count; }
/// The count for a sweep of one or more values. Lanes past the end read zero and write nothing.
constexpr int ragged(int count) { return count; }

/// A short cut for admitting a patch as bytes: values[i] = round_shift(values[i] * gain, shift).
/// `gain` is at most 2^15, `shift` at least 15, and the product of the patch's length and `gain`
/// under 2^31. False if a result may lie beyond `limit`, or if the kernel has no short cut. `gain`
/// is then what remains to be applied.
constexpr bool attenuate(std::int16_t* /*values*/, int /*count*/, std::int32_t& /*gain*/,
                         int /*shift*/, std::int32_t /*limit*/) {
  return false;
}

}  // namespace qcortex::QCORTEX_KERNEL
