#include "host_tools/device/export/frozen_model.hpp"

#include <algorithm>
#include <cmath>

#include "host_tools/device/export/integer_whitening.hpp"
#include "host_tools/numerics/linalg/decompositions.hpp"
#include "host_tools/numerics/linalg/product.hpp"
#include "host_tools/support/error.hpp"
#include "qcortex/frozen.h"

namespace qcortex::host {

IntegerMatrix::IntegerMatrix(const Matrix& matrix, const Vector& before, const Vector& after) {
  // Rounding may add a half to each entry of a row.
  const double room = INT32_MAX - static_cast<double>(matrix.cols());
  for (Eigen::Index row = 0; row < matrix.rows(); ++row) {
    const double fit = room / matrix.row(row).cwiseAbs().sum();
    if (!(fit >= 2)) fail("the model's gains do not fit in 32 bits: check `scale`");
    const int shift = std::min<int>(std::ilogb(fit), QCORTEX_MAX_MATRIX_SHIFT);
    const double gain = std::ldexp(1, shift);
    const Vector held = (matrix.row(row).transpose() * gain).array().round();
    entries.insert(entries.end(), held.begin(), held.end());
    offsets.push_back(std::llround((after[row] + 0.5) * gain - held.dot(before)));
    shifts.push_back(shift);
  }
}

FrozenModel freeze(const Model& model, double counts_per_unit) {
  // As in `encode`: altered codes would be magnified along what the neurons barely span.
  constexpr double cutoff = 0.1;
  Matrix filters = model.weights;
  Matrix patterns = pseudo_inverse(model.weights, cutoff);
  Vector mean = Vector::Zero(filters.cols());
  if (model.whitening) {
    filters = model.filters();
    patterns = product(model.whitening->dewhitening, patterns);
    mean = mean_counts(*model.whitening, counts_per_unit);
  }
  const double gain = std::ldexp(1 / counts_per_unit, FrozenModel::code_fraction);
  const Vector none = Vector::Zero(filters.rows());
  return {counts_per_unit, {filters * gain, mean, none}, {patterns / gain, none, mean}};
}

}  // namespace qcortex::host
