#pragma once

#include <cstdint>
#include <span>
#include <string_view>

#include "host_tools/io/files/element.hpp"
#include "host_tools/support/matrix.hpp"

namespace qcortex::host {

/// Refuses an image that is empty or past the limit.
void check_image_size(std::uint64_t height, std::uint64_t width, std::string_view name);

/// Room for an image whose size passes `check_image_size`.
Rows blank_image(std::uint64_t height, std::uint64_t width, int bands, std::string_view name);

/// The weights of ITU-R BT.601, as in JPEG. Equal channels give exactly their value.
inline float luma(float red, float green, float blue) {
  return green + 0.299F * (red - green) + 0.114F * (blue - green);
}

/// How the samples of a run of pixels lie in memory. Steps are counted in elements.
struct PixelFormat {
  Element element;
  std::size_t channels = 1;  ///< 1 or 2: the first is grey. 3 or more: the first three are RGB
  float full_scale = 1;
  std::size_t pixel_step = channels;
  std::size_t channel_step = 1;
};

/// Fills `pixels`, which have 1 or 3 `bands`, from those that start at `samples`.
void to_pixels(const PixelFormat& format, const void* samples, int bands, std::span<float> pixels);

inline std::span<float> row_of(Rows& pixels, Eigen::Index row) {
  return {&pixels(row, 0), static_cast<std::size_t>(pixels.cols())};
}

/// Refuses NaN and infinity, naming the image and the row.
void check_finite(const Rows& pixels, std::string_view name);

/// Orientation codes up to this one are flips. The other four transpose, and then flip likewise.
inline constexpr int last_flip = 4;

/// Turns stored pixels as a viewer would, by the orientation code (1 to 8) of TIFF and Exif.
Rows upright(Rows pixels, int orientation, int bands);

/// Whether an image has levels that no 8-bit one, grey or colour, has. It looks at a sample.
bool is_deep(const Rows& pixels);

}  // namespace qcortex::host
