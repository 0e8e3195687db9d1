#pragma once

#include <algorithm>
#include <cstdint>

#include "rule/rule.hpp"
#include "rule/vector.hpp"

namespace qcortex::QCORTEX_KERNEL {

/// One neuron's weights: always on the grid of their format, and never longer than sqrt(3).
class Weights {
 public:
  explicit Weights(std::int16_t* values) : values_(values) {}

  const std::int16_t* values() const { return values_; }

  /// Sets each weight to `exact(i, old)`, which has `wide_fraction` fraction bits and is within
  /// +-6. Returns how many saturated.
  template <class AnyFormat, class Exact>
  int assign(AnyFormat format, Random noise, int length, Exact exact) {
    const int spare = WeightFormat::fraction - format.fraction;
    std::int16_t* values = values_;
    int saturated = quantise(
        format, wide_fraction, noise, length, [=](int i) { return exact(i, values[i]); },
        [=](int i, std::int32_t raw) { values[i] = static_cast<std::int16_t>(raw << spare); });
    for (; too_long(length); ++saturated) {
      for (int i = 0; i < length; ++i) {
        values[i] = static_cast<std::int16_t>((values[i] >> spare) / 2 << spare);
      }
    }
    return saturated;
  }

  /// Writes the weights as bytes: as they are for 8-bit kernels, else shifted to WeightFormat.
  template <class Operand>
  void copy_as_bytes(Operand* __restrict copy, int length) const {
    constexpr int spare =
        sizeof(Operand) == 1 ? 0 : WeightFormat::fraction - ByteWeightFormat::fraction;
    quantise(
        ByteWeightFormat{}, WeightFormat::fraction, Random(0), length,
        [values = values_](int i) { return values[i]; },
        [=](int i, std::int32_t raw) { copy[i] = static_cast<Operand>(raw << spare); });
  }

  bool transfer(Archive& archive, int count) {
    return archive.row(values_, count) && !too_long(count);
  }

 private:
  bool too_long(int length) const {
    return dot(values_, values_, length) > longest_weights_squared;
  }

  std::int16_t* values_;
};

}  // namespace qcortex::QCORTEX_KERNEL
