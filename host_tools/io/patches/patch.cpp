#include "host_tools/io/patches/patch.hpp"

#include <fmt/core.h>

#include <algorithm>

namespace qcortex::host {

std::optional<std::string> why_too_small(const Image& image, int side) {
  if (std::min(image.pixels.rows(), width_of(image)) >= side) return {};
  return fmt::format("{} is left out: at {} x {} it is smaller than a patch of {} x {}", image.name,
                     width_of(image), image.pixels.rows(), side, side);
}

void cut_patch(Spot spot, int side, const float* shift, float* values) {
  using Four = Eigen::Array4f;
  const int width = side * spot.bands;
  for (int line = 0; line < side;
       ++line, spot.corner += spot.stride, shift += width, values += width) {
    if (width < 4) {
      std::transform(spot.corner, spot.corner + width, shift, values, std::minus{});
      continue;
    }
    for (int next = 0; next < width; next += 4) {
      const int at = std::min(next, width - 4);  // the last four overlap those before
      Four::Map(values + at) = Four::Map(spot.corner + at) - Four::Map(shift + at);
    }
  }
}

Vector gaussian_window(int side, int bands, double sd) {
  if (sd == 0) return Vector::Ones(Eigen::Index{side} * side * bands);
  const double reach = (side - 1) / (2 * sd);
  const Vector profile = (Vector::LinSpaced(side, -reach, reach).array().square() / -2).exp();
  const Eigen::RowVectorXd grey = (profile * profile.transpose()).reshaped();
  return grey.replicate(bands, 1).reshaped();
}

}  // namespace qcortex::host
