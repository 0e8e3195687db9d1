#pragma once

#include <cstdint>
#include <map>
#include <memory>
#include <string>
#include <string_view>

namespace qcortex::host {

/// The contents of a zip archive, by file name.
using ZipEntries = std::map<std::string, std::string>;

/// The most that an archive may hold, unpacked.
inline constexpr std::uint64_t most_archive_bytes = std::uint64_t{2047} << 20;

/// Uncompressed and undated, so that the same entries always give the same bytes.
std::string zip(const ZipEntries& entries);

/// Reads an archive entry by entry, and each entry piece by piece.
class ZipReader {
 public:
  /// `bytes` must outlive the reader. `name` is for messages.
  ZipReader(std::string_view bytes, std::string_view name);

  /// Goes to the first entry, then to each next one. False at the end.
  bool next();
  const std::string& entry() const { return entry_; }
  std::uint64_t size() const { return size_; }
  /// The entry's next `most` bytes, or all that remain. With its last byte the CRC is checked.
  std::string read(std::uint32_t most);

 private:
  std::string_view bytes_;
  std::unique_ptr<void, int (*)(void*)> handle_{nullptr, nullptr};
  std::string name_;
  bool started_ = false;
  std::string entry_;
  std::uint64_t size_ = 0;
  std::uint64_t unread_ = 0;
  std::string_view stored_;  ///< the entry, unless it is compressed
  std::uint32_t crc_ = 0;
};

/// Checks every entry's CRC. `name` is for messages.
ZipEntries unzip(std::string_view bytes, std::string_view name);

}  // namespace qcortex::host
