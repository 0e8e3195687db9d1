#pragma once

#include <optional>
#include <string>

#include "host_tools/io/readers/image_source.hpp"

namespace qcortex::host {

/// Where a square patch lies in an image's memory.
struct Spot {
  const float* corner;
  Eigen::Index stride;
};

inline Spot spot_at(const Rows& pixels, Eigen::Index top, Eigen::Index left) {
  return {&pixels(top, left), pixels.cols()};
}

/// Nothing if a patch fits into `image`, else a note that the image is left out.
std::optional<std::string> why_too_small(const Image& image, int side);

/// Writes the patch less `shift`, line after line.
void cut_patch(Spot spot, int side, const float* shift, float* values);

/// A Gaussian of height 1 about the patch's centre, line after line; all ones if `sd` is 0.
Vector gaussian_window(int side, double sd);

}  // namespace qcortex::host
