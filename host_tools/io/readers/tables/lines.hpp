#pragma once

#include <cstdint>
#include <optional>
#include <string>
#include <string_view>

#include "host_tools/io/files/mapped_file.hpp"

namespace qcortex::host::tables {

/// The lines of a text file that is 8-bit, or UTF-16 with a byte-order mark. They may end in LF,
/// CR LF or CR. A line break inside a quoted cell becomes a space.
class Lines {
 public:
  struct Position {
    std::size_t offset = 0;
    std::uint64_t lines_before = 0;
  };

  /// Throws NotData unless the file is text.
  explicit Lines(const std::string& path);

  /// The view lasts until the next call.
  std::optional<std::string_view> next();
  /// Of the last line given, counted from 1.
  std::uint64_t number() const { return position_.lines_before; }
  const std::string& path() const { return file_.path(); }

  Position position() const { return position_; }
  void go_to(Position position);
  /// Goes to a line that lies about `share` of the way from `start` to the end. Numbers are lost.
  void go_between(Position start, double share);

 private:
  std::optional<std::string_view> next_physical();
  std::size_t line_end() const;
  char16_t unit_at(std::size_t offset) const;

  MappedFile file_;
  std::string_view text_;
  std::size_t unit_size_ = 1;
  bool big_endian_ = false;
  Position position_;
  std::size_t unreported_ = 0;  ///< bytes read that `file_` has not been told of
  std::string converted_;
  std::string joined_;
};

}  // namespace qcortex::host::tables
