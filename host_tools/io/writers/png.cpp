#include "host_tools/io/writers/png.hpp"

#include <png.h>

#include <cmath>
#include <memory>
#include <vector>

#include "host_tools/support/error.hpp"

namespace qcortex::host {

std::string png_bytes(std::span<const std::uint8_t> pixels, int width, int channels, int bits) {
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
  const std::size_t line = static_cast<std::size_t>(width) * channels * bits / 8;
  png_set_IHDR(png, info, width, pixels.size() / line, bits,
               channels == 1 ? PNG_COLOR_TYPE_GRAY : PNG_COLOR_TYPE_RGB, PNG_INTERLACE_NONE,
               PNG_COMPRESSION_TYPE_DEFAULT, PNG_FILTER_TYPE_DEFAULT);
  png_write_info(png, info);
  for (std::size_t start = 0; start < pixels.size(); start += line)
    png_write_row(png, &pixels[start]);
  png_write_end(png, info);
  return bytes;
}

std::string encode_png(const Rows& pixels, int bands, int bits) {
  std::vector<std::uint8_t> bytes;
  for (const float pixel : std::span(pixels.data(), pixels.size())) {
    const long level = std::lround(((1 << bits) - 1) * std::fmin(std::fmax(pixel, 0.0), 1.0));
    if (bits == 16) bytes.push_back(level >> 8);
    bytes.push_back(level & 0xff);
  }
  return png_bytes(bytes, static_cast<int>(pixels.cols()) / bands, bands, bits);
}

}  // namespace qcortex::host
