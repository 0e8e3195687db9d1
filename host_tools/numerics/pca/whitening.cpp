#include "host_tools/numerics/pca/whitening.hpp"

#include "host_tools/numerics/linalg/product.hpp"

namespace qcortex::host {

double Whitening::variance_kept() const {
  return eigenvalues.segment(dropped, kept()).sum() /
         eigenvalues.tail(eigenvalues.size() - dropped).sum();
}

bool Whitening::agrees_with(const Whitening& other) const {
  return raw() == other.raw() && kept() == other.kept() &&
         whitening.isApprox(other.whitening, 1e-4);
}

Matrix Whitening::filters(const Matrix& weights) const { return product(weights, whitening); }

Matrix Whitening::basis(const Matrix& weights) const {
  const double power = gram(weights).squaredNorm();
  const double gain = power > 0 ? weights.squaredNorm() / power : 0;
  return gain * product(weights, dewhitening.transpose());
}

}  // namespace qcortex::host
