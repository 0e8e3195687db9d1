#pragma once

// The rule writes each loop over synapses once, as `sweep(count, body)`. Here that is a plain loop,
// which a compiler may vectorise. Where it does that badly, a kernel has its own lanes.hpp, whose
// index stands for several values, with overloads of what rule/vector.hpp and fixed.hpp do to one.

namespace qcortex::QCORTEX_KERNEL {

/// The count for a sweep of a padded row.
constexpr int whole(int count) { return count; }
/// The count for a sweep of one or more values. Lanes past the end read zero and write nothing.
constexpr int ragged(int count) { return count; }

}  // namespace qcortex::QCORTEX_KERNEL
