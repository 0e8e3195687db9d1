#include "host_tools/io/writers/pictures.hpp"

#include <png.h>

#include <algorithm>
#include <cmath>
#include <memory>
#include <utility>
#include <vector>

#include "host_tools/io/readers/images/pixels.hpp"
#include "host_tools/io/readers/text.hpp"
#include "host_tools/support/error.hpp"

namespace qcortex::host {

std::string encode_png(const Rows& pixels, int bands, int bits) {
  png_structp png = png_create_write_struct(
      PNG_LIBPNG_VER_STRING, nullptr,
      [](png_structp, png_const_charp cause) { fail("cannot write a PNG file: {}", cause); },
      nullptr);
  png_infop info = png_create_info_struct(png);
  const auto destroy = [&](png_structp) { png_destroy_write_struct(&png, &info); };
  const std::unique_ptr<png_struct, decltype(destroy)> owner(png, destroy);

  std::string bytes;
  const auto keep = [](png_structp writer, png_bytep data, std::size_t size) {
    static_cast<std::string*>(png_get_io_ptr(writer))->append(data, data + size);
  };
  png_set_write_fn(png, &bytes, keep, [](png_structp) {});
  png_set_IHDR(png, info, pixels.cols() / bands, pixels.rows(), bits,
               bands == 1 ? PNG_COLOR_TYPE_GRAY : PNG_COLOR_TYPE_RGB, PNG_INTERLACE_NONE,
               PNG_COMPRESSION_TYPE_DEFAULT, PNG_FILTER_TYPE_DEFAULT);
  png_set_compression_level(png, 3);  // more takes as long as reconstructing the image
  png_write_info(png, info);
  for (const auto row : pixels.rowwise()) {
    std::vector<png_byte> line;
    for (const float pixel : row) {
      const long level = std::lround(((1 << bits) - 1) * std::fmin(std::fmax(pixel, 0.0), 1.0));
      if (bits == 16) line.push_back(level >> 8);
      line.push_back(level & 0xff);
    }
    png_write_row(png, line.data());
  }
  png_write_end(png, info);
  return bytes;
}

PictureFile::PictureFile(std::string path, bool log) : path_(std::move(path)), log_(log) {
  if (extension_of(path_) != ".npy" && extension_of(path_) != ".png") {
    fail("{}: reconstructed images are written as .png or .npy", path_);
  }
}

void PictureFile::add(const Image& original, Rows picture) {
  if (log_) picture = picture.array().exp();
  if (extension_of(path_) == ".png") {
    if (!png_.empty()) fail("{} can hold only one image; write several to a .npy file", path_);
    // Arrays of floats may lie outside 0 to 1.
    const auto intensity = [&](float value) { return log_ ? std::exp(value) : value; };
    const float black = std::min(0.0F, intensity(original.pixels.minCoeff()));
    const float white = std::max(1.0F, intensity(original.pixels.maxCoeff()));
    picture = (picture.array() - black) / (white - black);
    png_ = encode_png(picture, original.bands, log_ || is_deep(original.pixels) ? 16 : 8);
    return;
  }
  Shape shape{0, static_cast<std::uint64_t>(picture.rows()),
              static_cast<std::uint64_t>(picture.cols() / original.bands)};
  if (original.bands > 1) shape.push_back(original.bands);
  if (!stack_) stack_ = open_array_writer(path_, shape_ = shape);
  if (shape != shape_) {
    fail("{} differs in size from the images before it, so they cannot share {}", original.name,
         path_);
  }
  stack_->write(view(picture));
}

void PictureFile::commit() { stack_ ? stack_->commit() : write_file(path_, png_); }

}  // namespace qcortex::host
