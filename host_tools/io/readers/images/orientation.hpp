#pragma once

#include <string_view>

#include "host_tools/support/matrix.hpp"

namespace qcortex::host {

/// Orientation codes up to this one are flips. The other four transpose, and then flip likewise.
inline constexpr int last_flip = 4;

/// Turns stored pixels as a viewer would, by the orientation code (1 to 8) of TIFF and Exif.
Rows upright(Rows pixels, int orientation, int bands);

/// What precedes Exif data in a JPEG file.
inline constexpr std::string_view exif_signature{"Exif\0\0", 6};

/// The code in Exif data that start with `exif_signature`; 1 if there is none.
int exif_orientation(std::string_view exif);

}  // namespace qcortex::host
