#include "host_tools/numerics/reference/descent.hpp"

namespace qcortex::host::reference {

void ScaledDescent::step(Matrix& weights, const Matrix& gradient) {
  if (last_gradient_.size() != 0) {
    scale_ *= gradient.cwiseProduct(last_gradient_).sum() < 0 ? 0.5 : growth_;
  }
  weights += scale_ * gradient;
  last_gradient_ = gradient;
}

}  // namespace qcortex::host::reference
