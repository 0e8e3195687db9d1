#include "host_tools/io/readers/images/pixels.hpp"

#include <cmath>
#include <vector>

#include "host_tools/io/readers/finite.hpp"
#include "host_tools/io/readers/input_settings.hpp"
#include "host_tools/support/error.hpp"

namespace qcortex::host {

void check_image_size(std::uint64_t height, std::uint64_t width, std::string_view name) {
  if (height == 0 || width == 0) fail("{} has no pixels", name);
  if (height > most_pixels / width) {
    fail("{} is {} x {} pixels, over the limit of {} in one image", name, width, height,
         most_pixels);
  }
}

Rows blank_image(std::uint64_t height, std::uint64_t width, int bands, std::string_view name) {
  check_image_size(height, width, name);
  return Rows(height, width * bands);
}

void to_pixels(const PixelFormat& format, const void* samples, int bands, std::span<float> pixels) {
  const auto read_channel = [&](std::size_t channel, std::span<float> values) {
    const std::size_t offset = channel * format.channel_step * format.element.size;
    convert(format.element, static_cast<const char*>(samples) + offset, format.pixel_step, values);
  };
  const std::size_t count = pixels.size() / bands;
  if (bands > 1) {
    std::vector<float> values(count);
    for (int band = 0; band < bands; ++band) {
      read_channel(format.channels >= 3 ? band : 0, values);
      for (std::size_t x = 0; x < count; ++x) pixels[x * bands + band] = values[x];
    }
  } else {
    read_channel(0, pixels);
  }
  if (bands == 1 && format.channels >= 3) {
    std::vector<float> green(count);
    std::vector<float> blue(count);
    read_channel(1, green);
    read_channel(2, blue);
    for (std::size_t x = 0; x < count; ++x) pixels[x] = luma(pixels[x], green[x], blue[x]);
  }
  Eigen::Map<Eigen::ArrayXf>(pixels.data(), std::ssize(pixels)) /= format.full_scale;
}

void check_finite(const Rows& pixels, std::string_view name) {
  check_finite(view(pixels), name, 0);
}

Rows upright(Rows pixels, int orientation, int bands) {
  if (orientation < 2 || orientation > 2 * last_flip) return pixels;
  if (bands > 1) {
    Rows turned;
    for (int band = 0; band < bands; ++band) {
      const Rows plane =
          upright(pixels(Eigen::all, Eigen::seq(band, Eigen::last, bands)), orientation, 1);
      turned.resize(plane.rows(), plane.cols() * bands);
      turned(Eigen::all, Eigen::seq(band, Eigen::last, bands)) = plane;
    }
    return turned;
  }
  if (orientation > last_flip) pixels = Rows(pixels.transpose());
  const int flips = (orientation - 1) % last_flip;
  if (flips == 1 || flips == 2) pixels.rowwise().reverseInPlace();
  if (flips == 2 || flips == 3) pixels.colwise().reverseInPlace();
  return pixels;
}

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
