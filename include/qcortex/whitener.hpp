#pragma once

#include <cstdint>

#include "qcortex/whitener.h"

namespace qcortex {

/// The host's PCA in integers. It only points at its matrices, which can stay in flash.
using Whitener = qcortex_whitener;

/// Turns `raw_inputs` sensor values into `inputs` values in SampleFormat, ready for
/// `Learner::admit`, which counts those that saturated here. `Raw` is uint8_t, uint16_t, int16_t or
/// int32_t, and equal values give equal bits in any of them. `samples` must not overlap `raw`.
///
/// Why it cannot overflow: 2^15 products of at most 2^15 x 2^31 sum to at most 2^61. The fine sum
/// adds 2^45, the offset 2^62 and the rounding 2^59, which stays under 2^63.
template <class Raw>
void whiten(const Whitener& whitener, const Raw* raw, std::int16_t* samples);

}  // namespace qcortex
