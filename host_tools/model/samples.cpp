#include "host_tools/model/samples.hpp"

#include <bit>

#include "host_tools/numerics/linalg/widest.hpp"
#include "qcortex/settings.hpp"

namespace qcortex::host {

void to_samples(std::span<const float> values, std::int16_t* samples) {
  constexpr float limit = largest(SampleFormat{});
  constexpr float rounder = 0x1.8p23F;  // adding it leaves the nearest integer in the low bits
  fill(samples, std::ssize(values), [=](Eigen::Index i) {
    const float scaled = values[i] * (1 << SampleFormat::fraction);
    const float capped = scaled < limit ? scaled : limit;
    const float held = capped > -limit ? capped : -limit;
    return static_cast<std::int16_t>(std::bit_cast<std::int32_t>(held + rounder));
  });
}

}  // namespace qcortex::host
