#include "host_tools/io/readers/images/orientation.hpp"

#include <libexif/exif-data.h>

#include <memory>

namespace qcortex::host {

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

int exif_orientation(std::string_view exif) {
  const std::unique_ptr<ExifData, decltype(&exif_data_unref)> data(
      exif_data_new_from_data(reinterpret_cast<const unsigned char*>(exif.data()), exif.size()),
      exif_data_unref);
  if (!data) return 1;
  const ExifEntry* entry = exif_content_get_entry(data->ifd[EXIF_IFD_0], EXIF_TAG_ORIENTATION);
  if (entry == nullptr || entry->format != EXIF_FORMAT_SHORT || entry->size < 2) return 1;
  const int code = exif_get_short(entry->data, exif_data_get_byte_order(data.get()));
  return code <= 2 * last_flip ? code : 1;
}

}  // namespace qcortex::host
