#pragma once

#include <optional>
#include <string>

#include "host_tools/io/readers/image_source.hpp"

namespace qcortex::host {

/// Where a square patch lies in an image's memory.
struct Spot {
  const float* corner;
  int stride;
  int bands;
};

inline Eigen::Index width_of(const Image& image) { return image.pixels.cols() / image.bands; }

inline Spot spot_at(const Image& image, Eigen::Index top, Eigen::Index left) {
  return {&image.pixels(top, left * image.bands), static_cast<int>(image.pixels.cols()),
          image.bands};
}

/// Nothing if a patch fits into `image`, else a note that the image is left out.
std::optional<std::string> why_too_small(const Image& image, int side);

/// Writes the patch less `shift`, line after line, with the bands of each pixel together.
void cut_patch(Spot spot, int side, const float* shift, float* values);

/// A Gaussian of height 1 about the patch's centre, in that order; all ones if `sd` is 0.
Vector gaussian_window(int side, int bands, double sd);

}  // namespace qcortex::host
