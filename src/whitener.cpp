#include "qcortex/whitener.hpp"

#include "qcortex/fixed.hpp"
#include "rule/vector.hpp"

namespace qcortex {

template <class Raw>
void whiten(const Whitener& whitener, const Raw* raw, std::int16_t* samples) {
  using QCORTEX_KERNEL::dot;
  const int length = whitener.raw_inputs;
  for (int k = 0; k < whitener.inputs; ++k) {
    std::int64_t sum = dot(raw, whitener.matrix + k * length, length) - whitener.offsets[k];
    if (whitener.fine != nullptr) {
      sum += round_shift(dot(raw, whitener.fine + k * length, length), 16);
    }
    samples[k] = saturate16(round_shift(sum, whitener.shifts[k]));
  }
}

template void whiten(const Whitener&, const std::uint8_t*, std::int16_t*);
template void whiten(const Whitener&, const std::uint16_t*, std::int16_t*);
template void whiten(const Whitener&, const std::int16_t*, std::int16_t*);
template void whiten(const Whitener&, const std::int32_t*, std::int16_t*);

}  // namespace qcortex
