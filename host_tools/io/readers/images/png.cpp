#include <png.h>

#include "host_tools/io/readers/images/pixels.hpp"
#include "host_tools/io/readers/images/still.hpp"
#include "host_tools/support/error.hpp"

namespace qcortex::host {
namespace {

/// What libpng's callbacks need, and what it has made.
struct Decoding {
  std::string_view rest;
  const std::string& name;
  png_structp png =
      png_create_read_struct(PNG_LIBPNG_VER_STRING, this, on_error, [](auto, auto) {});
  png_infop info = png_create_info_struct(png);

  ~Decoding() { png_destroy_read_struct(&png, &info, nullptr); }

  static void on_error(png_structp png, png_const_charp cause) {
    fail("{} is a damaged PNG file: {}", static_cast<Decoding*>(png_get_error_ptr(png))->name,
         cause);
  }

  static void on_read(png_structp png, png_bytep into, std::size_t size) {
    Decoding& self = *static_cast<Decoding*>(png_get_io_ptr(png));
    if (size > self.rest.size()) fail("{} is cut short", self.name);
    self.rest.remove_prefix(self.rest.copy(reinterpret_cast<char*>(into), size));
  }
};

}  // namespace

Rows decode_png(std::string_view bytes, const std::string& name, int bands) {
  Decoding decoding{bytes, name};
  const auto [png, info] = std::pair(decoding.png, decoding.info);
  png_set_read_fn(png, &decoding, Decoding::on_read);
  png_set_user_limits(png, PNG_UINT_31_MAX, PNG_UINT_31_MAX);  // ours has the clearer message
  png_set_option(png, PNG_IGNORE_ADLER32, PNG_OPTION_ON);      // each chunk's CRC is still checked
  png_read_info(png, info);
  Rows pixels =
      blank_image(png_get_image_height(png, info), png_get_image_width(png, info), bands, name);
  png_set_expand(png);
  const int passes = png_set_interlace_handling(png);
  png_read_update_info(png, info);
  const bool deep = png_get_bit_depth(png, info) == 16;
  const PixelFormat format{
      {'u', deep ? 2U : 1U, deep}, png_get_channels(png, info), deep ? 65535.F : 255.F};

  // Only an interlaced image has to be held whole.
  const std::size_t row_size = png_get_rowbytes(png, info);
  const std::size_t step = passes > 1 ? row_size : 0;
  Eigen::VectorX<png_byte> samples(row_size + step * (pixels.rows() - 1));
  for (int pass = 1; pass <= passes; ++pass) {
    for (Eigen::Index y = 0; y < pixels.rows(); ++y) {
      png_read_row(png, samples.data() + y * step, nullptr);
      if (pass == passes) to_pixels(format, samples.data() + y * step, bands, row_of(pixels, y));
    }
  }
  png_read_end(png, info);
  png_uint_32 size = 0;
  png_bytep exif = nullptr;
  if (png_get_eXIf_1(png, info, &size, &exif) == 0) return pixels;
  return upright(std::move(pixels),
                 exif_orientation(std::string(exif_signature).append(exif, exif + size)), bands);
}

}  // namespace qcortex::host
