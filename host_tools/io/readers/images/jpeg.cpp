#include <cstdio>  // jpeglib.h needs it first
// clang-format off
#include <jpeglib.h>
#include <jerror.h>
// clang-format on

#include <array>
#include <memory>
#include <vector>

#include "host_tools/io/readers/images/pixels.hpp"
#include "host_tools/io/readers/images/still.hpp"
#include "host_tools/support/error.hpp"

namespace qcortex::host {
namespace {

constexpr int exif_marker = JPEG_APP0 + 1;

void on_error(j_common_ptr jpeg) {
  const char* name = static_cast<const char*>(jpeg->client_data);
  if (jpeg->err->msg_code == JWRN_JPEG_EOF) fail("{} is cut short", name);
  std::array<char, JMSG_LENGTH_MAX> cause{};
  jpeg->err->format_message(jpeg, cause.data());
  fail("cannot decode the JPEG file {}: {}", name, cause.data());
}

/// After these warnings, libjpeg would go on and make up pixels.
void on_message(j_common_ptr jpeg, int /*level*/) {
  for (const int code : {JWRN_JPEG_EOF, JWRN_HIT_MARKER, JWRN_HUFF_BAD_CODE, JWRN_MUST_RESYNC,
                         JWRN_BOGUS_PROGRESSION}) {
    if (jpeg->err->msg_code == code) on_error(jpeg);
  }
}

int orientation_of(const jpeg_decompress_struct& jpeg) {
  for (const auto* marker = jpeg.marker_list; marker != nullptr; marker = marker->next) {
    const std::string_view data(reinterpret_cast<const char*>(marker->data), marker->data_length);
    if (data.starts_with(exif_signature)) return exif_orientation(data);
  }
  return 1;
}

/// JPEG files hold the four inks inverted, so that each says how much light is left.
void apply_black_ink(const std::vector<JSAMPLE>& inks, int bands, std::span<float> line) {
  for (std::size_t x = 0; x < line.size(); ++x) {
    line[x] *= static_cast<float>(inks[4 * (x / bands) + 3]) / MAXJSAMPLE;
  }
}

}  // namespace

Rows decode_jpeg(std::string_view bytes, const std::string& name, int bands) {
  jpeg_error_mgr errors{};
  jpeg_decompress_struct jpeg{};
  jpeg.err = jpeg_std_error(&errors);
  errors.error_exit = on_error;
  errors.emit_message = on_message;
  jpeg.client_data = const_cast<char*>(name.c_str());
  const std::unique_ptr<jpeg_decompress_struct, decltype(&jpeg_destroy_decompress)> owner(
      &jpeg, jpeg_destroy_decompress);
  jpeg_create_decompress(&jpeg);
  jpeg_mem_src(&jpeg, reinterpret_cast<const unsigned char*>(bytes.data()), bytes.size());
  jpeg_save_markers(&jpeg, exif_marker, 0xFFFF);
  jpeg_read_header(&jpeg, TRUE);

  // Writing a portrait photograph by columns saves a second copy of it.
  const int orientation = orientation_of(jpeg);
  const bool by_columns = orientation > last_flip && bands == 1;
  check_image_size(jpeg.image_height, jpeg.image_width, name);
  Rows pixels(by_columns ? jpeg.image_width : jpeg.image_height,
              by_columns ? jpeg.image_height : jpeg.image_width * bands);
  const bool inks = jpeg.out_color_space == JCS_CMYK;
  if (!inks) jpeg.out_color_space = bands == 1 ? JCS_GRAYSCALE : JCS_RGB;
  jpeg_start_decompress(&jpeg);
  const PixelFormat format{uint8_element, static_cast<std::size_t>(jpeg.output_components),
                           MAXJSAMPLE};
  std::vector<JSAMPLE> samples(format.channels * jpeg.image_width);
  Rows line(1, jpeg.image_width * bands);
  for (Eigen::Index y = 0; y < jpeg.image_height; ++y) {
    JSAMPROW row = samples.data();
    jpeg_read_scanlines(&jpeg, &row, 1);
    to_pixels(format, row, bands, row_of(line, 0));
    if (inks) apply_black_ink(samples, bands, row_of(line, 0));
    if (by_columns) {
      pixels.col(y) = line.row(0).transpose();
    } else {
      pixels.row(y) = line.row(0);
    }
  }
  return upright(std::move(pixels), by_columns ? orientation - last_flip : orientation, bands);
}

}  // namespace qcortex::host
