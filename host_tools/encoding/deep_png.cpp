#include "host_tools/encoding/deep_png.hpp"

#include <png.h>

#include <boost/endian/buffers.hpp>
#include <cmath>
#include <memory>
#include <vector>

#include "host_tools/support/error.hpp"

namespace qcortex::host {

std::string deep_png(const Rows& pixels) {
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
  png_set_IHDR(png, info, pixels.cols(), pixels.rows(), 16, PNG_COLOR_TYPE_GRAY, PNG_INTERLACE_NONE,
               PNG_COMPRESSION_TYPE_DEFAULT, PNG_FILTER_TYPE_DEFAULT);
  png_write_info(png, info);
  std::vector<boost::endian::big_uint16_buf_t> line(pixels.cols());
  for (Eigen::Index y = 0; y < pixels.rows(); ++y) {
    for (Eigen::Index x = 0; x < pixels.cols(); ++x) {
      line[x] = std::lround(65535 * std::fmin(std::fmax(pixels(y, x), 0.0F), 1.0F));
    }
    png_write_row(png, line.front().data());
  }
  png_write_end(png, info);
  return bytes;
}

}  // namespace qcortex::host
