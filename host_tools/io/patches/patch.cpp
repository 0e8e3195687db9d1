#include "host_tools/io/patches/patch.hpp"

#include <fmt/core.h>

#include <algorithm>

namespace qcortex::host {

std::optional<std::string> why_too_small(const Image& image, int side) {
  if (std::min(image.pixels.rows(), image.pixels.cols()) >= side) return {};
  return fmt::format("{} is left out: at {} x {} it is smaller than a patch of {} x {}", image.name,
                     image.pixels.cols(), image.pixels.rows(), side, side);
}

void cut_patch(Spot spot, int side, const float* shift, float* values) {
  using Four = Eigen::Array4f;
  for (int line = 0; line < side;
       ++line, spot.corner += spot.stride, shift += side, values += side) {
    if (side < 4) {
      std::transform(spot.corner, spot.corner + side, shift, values, std::minus{});
      continue;
    }
    for (int next = 0; next < side; next += 4) {
      const int at = std::min(next, side - 4);  // the last four overlap those before
      Four::Map(values + at) = Four::Map(spot.corner + at) - Four::Map(shift + at);
    }
  }
}

Vector gaussian_window(int side, double sd) {
  if (sd == 0) return Vector::Ones(side * side);
  const double reach = (side - 1) / (2 * sd);
  const Vector profile = (Vector::LinSpaced(side, -reach, reach).array().square() / -2).exp();
  return (profile * profile.transpose()).reshaped();
}

}  // namespace qcortex::host
