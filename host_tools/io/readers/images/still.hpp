#pragma once

#include <string>
#include <string_view>

#include "host_tools/io/readers/image_source.hpp"

namespace qcortex::host {

/// From a file's bytes to its upright pixels, with 1 or 3 `bands`. `name` is for messages.
using Decoder = Rows (*)(std::string_view bytes, const std::string& name, int bands);

Rows decode_png(std::string_view bytes, const std::string& name, int bands);
Rows decode_jpeg(std::string_view bytes, const std::string& name, int bands);
Rows decode_pnm(std::string_view bytes, const std::string& name, int bands);
Rows decode_van_hateren(std::string_view bytes, const std::string& name, int bands);

/// A file of one image. It is read from `bytes` if there are any, and else from the path `name`.
ImageFile open_still(const std::string& name, Decoder decode, int bands,
                     std::string_view bytes = {});

/// What precedes Exif data in a JPEG file.
inline constexpr std::string_view exif_signature{"Exif\0\0", 6};

/// The code in Exif data that start with `exif_signature`; 1 if there is none.
int exif_orientation(std::string_view exif);

}  // namespace qcortex::host
