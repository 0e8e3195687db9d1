#pragma once

#include <cstddef>
#include <string>
#include <string_view>

namespace qcortex::host {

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

 private:
  std::string path_;
  std::string_view bytes_;
};

}  // namespace qcortex::host
