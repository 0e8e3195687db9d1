#pragma once

#include <cstddef>
#include <cstdint>

namespace qcortex::host {

inline constexpr std::uint64_t most_pixels = std::uint64_t{1} << 27;  ///< in one image
inline constexpr std::uint64_t most_channels = std::uint64_t{1} << 14;
inline constexpr std::size_t most_line_bytes = std::size_t{1} << 20;  ///< in a table

}  // namespace qcortex::host
