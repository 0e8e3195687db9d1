#pragma once

#include <algorithm>
#include <cstdint>

#include "rule/population.hpp"

namespace qcortex::QCORTEX_KERNEL {

/// Gives the neurons uniform random weights, orthonormalised by Gram-Schmidt: each in turn
/// broadcasts its direction, and those after it drop their part along that. With more neurons than
/// inputs, each `inputs` of them make a basis of their own. The traces are the working space.
template <class Policy>
void draw_weights(Population<Policy>& neurons) {
  constexpr int drawn_bits = 21;
  const int inputs = neurons.rule.inputs();
  const int stride = neurons.rule.stride();
  for (int n = 0; n < neurons.size; ++n) {
    neurons[n].trace().fill([=, noise = neurons.rule.noise(Draw::start, n)](int i, std::int32_t) {
      return i < inputs ? static_cast<std::int32_t>(noise.at(i)) >> (32 - drawn_bits) | 1 : 0;
    });
  }
  for (int n = 0; n < neurons.size; ++n) {
    const std::int32_t* drawn = neurons[n].trace().values();
    std::uint64_t squares = 0;
    for (int i = 0; i < inputs; ++i) squares += std::int64_t{drawn[i]} * drawn[i];
    const std::int64_t inverse = (std::int64_t{1} << 44) / (root(squares) + 1);
    std::int16_t* direction = neurons.voice(n);
    for (int i = 0; i < stride; ++i) {
      direction[i] = saturate16(round_shift(drawn[i] * inverse, 44 - WeightFormat::fraction));
    }
    neurons[n].set_weights(direction);
    neurons[n].trace().clear();
    const int basis_end = std::min((n / inputs + 1) * inputs, neurons.size);
    for (int later = n + 1; later < basis_end; ++later)
      neurons[later].trace().project_out(direction);
  }
}

}  // namespace qcortex::QCORTEX_KERNEL
