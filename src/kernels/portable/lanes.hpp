#pragma once

// One value at a time, in plain loops. See ../lanes.hpp.

namespace qcortex::QCORTEX_KERNEL {

/// The count for a sweep of a padded row.
constexpr int whole(int count) { return count; }
/// The count for a sweep of one or more values. Lanes past the end read zero and write nothing.
constexpr int ragged(int count) { return count; }

}  // namespace qcortex::QCORTEX_KERNEL
