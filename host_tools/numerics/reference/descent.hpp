#pragma once

#include "host_tools/support/matrix.hpp"

namespace qcortex::host::reference {

/// Scaled gradient descent, the rival of RPROP: all weights move by the gradient times one scale.
/// The scale halves when the gradient turns back, which is the sign of overshooting. Otherwise it
/// grows by `growth`, so with 1 it settles at the largest power of two that is stable.
class ScaledDescent {
 public:
  explicit ScaledDescent(double growth) : growth_(growth) {}

  /// Moves `weights` up `gradient`.
  void step(Matrix& weights, const Matrix& gradient) {
    if (last_gradient_.size() != 0) {
      scale_ *= gradient.cwiseProduct(last_gradient_).sum() < 0 ? 0.5 : growth_;
    }
    weights += scale_ * gradient;
    last_gradient_ = gradient;
  }

 private:
  double growth_;
  double scale_ = 1;
  Matrix last_gradient_;
};

}  // namespace qcortex::host::reference
