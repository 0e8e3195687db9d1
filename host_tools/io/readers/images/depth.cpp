#include "host_tools/io/readers/images/depth.hpp"

#include <cmath>

namespace qcortex::host {

bool is_deep(const Rows& pixels) {
  constexpr double levels = 255'000;  // the weights of `luma` are thousandths
  const Eigen::Index step = (pixels.size() / 1000) | 1;
  for (Eigen::Index i = 0; i < pixels.size(); i += step) {
    const double level = pixels.data()[i] * levels;
    if (std::abs(level - std::rint(level)) > 0.2 || level > 255 * levels) return true;
  }
  return false;
}

}  // namespace qcortex::host
