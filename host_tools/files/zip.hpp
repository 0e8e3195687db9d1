#pragma once

#include <cstdint>
#include <map>
#include <string>
#include <string_view>

namespace qcortex::host {

/// The contents of a zip archive, by file name.
using ZipEntries = std::map<std::string, std::string>;

/// The most that an archive may hold, unpacked.
inline constexpr std::uint64_t most_archive_bytes = std::uint64_t{1} << 31;

/// Uncompressed and undated, so that the same entries always give the same bytes.
std::string zip(const ZipEntries& entries);

/// Checks every entry's CRC. `name` is for messages.
ZipEntries unzip(std::string_view bytes, std::string_view name);

}  // namespace qcortex::host
