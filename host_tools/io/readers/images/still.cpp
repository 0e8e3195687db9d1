#include "host_tools/io/readers/images/still.hpp"

#include <libexif/exif-data.h>

#include <memory>

#include "host_tools/io/files/embedded.hpp"
#include "host_tools/io/files/mapped_file.hpp"
#include "host_tools/io/readers/images/pixels.hpp"
#include "host_tools/support/error.hpp"

namespace qcortex::host {

ImageFile open_still(const std::string& name, Decoder decode, int bands, std::string_view bytes) {
  const auto get = [=](std::uint64_t, const std::string& path) {
    return bytes.empty() ? decode(MappedFile(path).bytes(), path, bands)
                         : decode(bytes, path, bands);
  };
  return indexed_images(name, 1, bands, [=] { return get; });
}

std::string_view built_in_credits() { return embedded_credits().front().bytes; }

ImageSource built_in_photographs() {
  ImageSource photographs;
  for (const auto& [name, bytes] : embedded_photographs())
    photographs.push_back(open_still(name, decode_png, 1, bytes));
  return photographs;
}

Rows decode_van_hateren(std::string_view bytes, const std::string& name, int bands) {
  constexpr std::size_t height = 1024;
  constexpr std::size_t width = 1536;
  constexpr Element element{'u', 2, true};
  if (bytes.size() != height * width * element.size) {
    fail("{} has {} bytes, but a van Hateren image has {}", name, bytes.size(),
         height * width * element.size);
  }
  Rows pixels(height, width * bands);
  to_pixels({element, 1, 65535}, bytes.data(), bands, {pixels.data(), height * width * bands});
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
