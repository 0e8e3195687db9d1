#pragma once

#include <cstdint>
#include <span>
#include <string>
#include "host_tools/support/matrix.hpp"

namespace qcortex::host {

/// The bytes of a PNG file. `pixels` go line after line, with 1 (grey) or 3 (RGB) `channels` of 8
/// `bits`, or of 16 with the high byte first.
std::string png_bytes(std::span<const std::uint8_t> pixels, int width, int channels, int bits = 8);

/// The same for pixels as an Image holds them, with 0 as black and 1 as white.
std::string encode_png(const Rows& pixels, int bands, int bits);

}  // namespace qcortex::host
