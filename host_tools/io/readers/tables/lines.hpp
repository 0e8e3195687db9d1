#pragma once

#include <cstdint>
#include <memory>
#include <optional>
#include <string>
#include <string_view>

#include "host_tools/io/files/mapped_file.hpp"

namespace qcortex::host::tables {

/// A text file in an 8-bit encoding. UTF-16 with a byte-order mark is converted to UTF-8.
/// Throws NotData unless the file is text.
std::shared_ptr<const MappedFile> open_text(const std::string& path);

/// Lines that end in LF, CR LF or CR. A line break inside a quoted cell does not end the line.
class Lines {
 public:
  struct Position {
    std::size_t offset = 0;
    std::uint64_t lines_before = 0;
  };

  /// `name` is for messages.
  Lines(std::shared_ptr<const MappedFile> text, std::string name)
      : text_(std::move(text)), name_(std::move(name)) {}

  /// The view lasts as long as the text.
  std::optional<std::string_view> next();
  Position position() const { return position_; }
  void go_to(Position position);

 private:
  std::string_view next_physical();

  std::shared_ptr<const MappedFile> text_;
  std::string name_;
  Position position_;
  std::size_t unreported_ = 0;  ///< bytes read that `text_` has not been told of
};

}  // namespace qcortex::host::tables
