#include "host_tools/io/checks/rounding.hpp"

#include <algorithm>

namespace qcortex::host {

Vector rounding_noise(SignalSource& source) {
  source.seek(0);
  const MatrixView rows = source.next_exact(2048);
  Vector steps = Vector::Zero(rows.cols());
  for (Eigen::Index j = 0; j < rows.cols(); ++j) {
    Vector values = rows.col(j);
    std::sort(values.begin(), values.end());
    for (Eigen::Index i = 1; i < values.size(); ++i) {
      const double gap = values[i] - values[i - 1];
      if (gap > 0 && (steps[j] == 0 || gap < steps[j])) steps[j] = gap;
    }
  }
  return steps.cwiseAbs2() / 12;
}

}  // namespace qcortex::host
