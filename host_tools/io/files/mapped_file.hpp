#pragma once

#include <atomic>
#include <cstddef>
#include <string>
#include <string_view>

namespace qcortex::host {

/// Touching one byte of a mapped file can bring this many into memory.
inline constexpr std::size_t bytes_per_fault = std::size_t{64} << 10;

/// A regular file as read-only memory. Only the pages that are touched take up room.
class MappedFile {
 public:
  explicit MappedFile(std::string path);
  MappedFile(const MappedFile&) = delete;
  MappedFile& operator=(const MappedFile&) = delete;
  ~MappedFile();

  const std::string& path() const { return path_; }
  std::string_view bytes() const { return bytes_; }

  /// Gives back the memory of the pages read so far. They stay valid, and load again if touched.
  void release() const;
  /// Counts a run of bytes that is about to be read, and releases a large file now and then.
  void will_read(std::size_t count) const;
  /// The same for a jump over this many bytes, some of which a huge page brings in.
  void will_jump(std::size_t distance) const;

 private:
  std::string path_;
  std::string_view bytes_;
  mutable std::atomic<std::size_t> touched_ = 0;
};

}  // namespace qcortex::host
