#pragma once

#include <cstddef>
#include <cstdint>

namespace qcortex {

/// The CRC-32 of zlib and Ethernet. Pass the previous result to go on from it.
std::uint32_t crc32(const void* data, std::size_t size, std::uint32_t previous = 0);

}  // namespace qcortex
