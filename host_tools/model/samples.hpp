#pragma once

#include <cstdint>
#include <span>

namespace qcortex::host {

/// Rounds white values to SampleFormat, ready for `Learner::admit`. Large ones saturate.
void to_samples(std::span<const float> values, std::int16_t* samples);

}  // namespace qcortex::host
