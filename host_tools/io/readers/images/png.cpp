#include <png.h>

#include "host_tools/io/readers/images/pixels.hpp"
#include "host_tools/io/readers/images/still.hpp"
#include "host_tools/support/error.hpp"

namespace qcortex::host {
namespace {

class PngDecoder {
 public:
  PngDecoder(std::string_view bytes, const std::string& name)
      : rest_(bytes),
        name_(name),
        png_(png_create_read_struct(PNG_LIBPNG_VER_STRING, this, on_error, [](auto, auto) {})),
        info_(png_create_info_struct(png_)) {}
  PngDecoder(const PngDecoder&) = delete;
  PngDecoder& operator=(const PngDecoder&) = delete;
  ~PngDecoder() { png_destroy_read_struct(&png_, &info_, nullptr); }

  Rows decode(int bands) {
    png_set_read_fn(png_, this, on_read);
    png_set_user_limits(png_, PNG_UINT_31_MAX, PNG_UINT_31_MAX);  // ours has the clearer message
    png_set_option(png_, PNG_IGNORE_ADLER32, PNG_OPTION_ON);  // each chunk's CRC is still checked
    png_read_info(png_, info_);
    Rows pixels = blank_image(png_get_image_height(png_, info_), png_get_image_width(png_, info_),
                              bands, name_);
    png_set_expand(png_);
    const int passes = png_set_interlace_handling(png_);
    png_read_update_info(png_, info_);
    const bool deep = png_get_bit_depth(png_, info_) == 16;
    const PixelFormat format{
        {'u', deep ? 2U : 1U, deep}, png_get_channels(png_, info_), deep ? 65535.F : 255.F};

    // Only an interlaced image has to be held whole.
    const std::size_t row_size = png_get_rowbytes(png_, info_);
    const std::size_t step = passes > 1 ? row_size : 0;
    Eigen::VectorX<png_byte> samples(row_size + step * (pixels.rows() - 1));
    for (int pass = 1; pass <= passes; ++pass) {
      for (Eigen::Index y = 0; y < pixels.rows(); ++y) {
        png_read_row(png_, samples.data() + y * step, nullptr);
        if (pass == passes) to_pixels(format, samples.data() + y * step, bands, row_of(pixels, y));
      }
    }
    png_read_end(png_, info_);
    return upright(std::move(pixels), orientation(), bands);
  }

 private:
  int orientation() const {
    png_uint_32 size = 0;
    png_bytep exif = nullptr;
    if (png_get_eXIf_1(png_, info_, &size, &exif) == 0) return 1;
    return exif_orientation(std::string(exif_signature).append(exif, exif + size));
  }

  static void on_error(png_structp png, png_const_charp cause) {
    fail("{} is a damaged PNG file: {}", static_cast<PngDecoder*>(png_get_error_ptr(png))->name_,
         cause);
  }

  static void on_read(png_structp png, png_bytep into, std::size_t size) {
    PngDecoder& self = *static_cast<PngDecoder*>(png_get_io_ptr(png));
    if (size > self.rest_.size()) fail("{} is cut short", self.name_);
    self.rest_.remove_prefix(self.rest_.copy(reinterpret_cast<char*>(into), size));
  }

  std::string_view rest_;
  const std::string& name_;
  png_structp png_;
  png_infop info_;
};

}  // namespace

Rows decode_png(std::string_view bytes, const std::string& name, int bands) {
  return PngDecoder(bytes, name).decode(bands);
}

}  // namespace qcortex::host
