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
  /// +-6, for each i of `count`. Returns how many saturated. `shorten` must follow.
  template <class AnyFormat, class Count, class Exact>
  int assign(AnyFormat format, Random noise, Count count, Exact exact) {
    const int spare = WeightFormat::fraction - format.fraction;
    std::int16_t* values = values_;
    return quantise(
        format, wide_fraction, noise, count, [=](auto i) { return exact(i, read(values, i)); },
        [=](auto i, auto raw) { write(values, i, raw << spare); });
  }

  /// Halves the weights until they are short enough. Returns how many times.
  [[gnu::noinline]] int shorten(int fraction, int length) {
    const int spare = WeightFormat::fraction - fraction;
    int halvings = 0;
    for (; too_long(length); ++halvings) {
      for (int i = 0; i < length; ++i) {
        values_[i] = static_cast<std::int16_t>((values_[i] >> spare) / 2 << spare);
      }
    }
    return halvings;
  }

  /// Writes the weights as bytes: as they are for 8-bit kernels, else shifted to WeightFormat.
  template <class Operand>
  void copy_as_bytes(Operand* __restrict copy, int length) const {
    constexpr int spare =
        sizeof(Operand) == 1 ? 0 : WeightFormat::fraction - ByteWeightFormat::fraction;
    quantise(
        ByteWeightFormat{}, WeightFormat::fraction, Random(0), whole(length),
        [values = values_](auto i) { return read(values, i); },
        [=](auto i, auto raw) { write(copy, i, raw << spare); });
  }

  bool transfer(Archive& archive, int count) {
    return archive.row(values_, count) && !too_long(count);
  }

 private:
  bool too_long(int length) const {
    return sum_of_squares(values_, length) > longest_weights_squared;
  }

  std::int16_t* values_;
};

}  // namespace qcortex::QCORTEX_KERNEL
