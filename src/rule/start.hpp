#pragma once

#include <algorithm>

#include "rule/population.hpp"

namespace qcortex::QCORTEX_KERNEL {

/// Gives the neurons uniform random weights, orthonormalised by Gram-Schmidt: each in turn
/// broadcasts its direction, and those after it drop their part along that. With more neurons than
/// inputs, each `inputs` of them make a basis of their own.
template <class Policy>
void draw_weights(Population<Policy>& neurons) {
  const int inputs = neurons.rule.inputs();
  for (int n = 0; n < neurons.size; ++n) neurons[n].draw_vector();
  for (int n = 0; n < neurons.size; ++n) {
    const Patch direction = neurons[n].adopt_vector();
    const int basis_end = std::min((n / inputs + 1) * inputs, neurons.size);
    for (int later = n + 1; later < basis_end; ++later) neurons[later].avoid(direction);
  }
}

}  // namespace qcortex::QCORTEX_KERNEL
