#pragma once

#include <optional>
#include <string_view>
#include <vector>

#include "host_tools/io/readers/arrays/spool.hpp"

namespace qcortex::host {

/// The top-level elements of a version 5 .mat file, one for each variable. matio can read part of
/// a compressed one only by inflating all that precedes it, and never tests its checksum.
class MatElements {
 public:
  /// Refuses a file that is cut short.
  explicit MatElements(const std::string& path);

  /// Writes a .mat file that holds only variable `index`, or else all, uncompressed.
  void extract(std::optional<std::size_t> index, Spool& into) const;

 private:
  std::uint32_t word_at(std::string_view bytes) const;
  void inflate_into(std::string_view packed, Spool& into) const;

  MappedFile file_;
  std::vector<std::string_view> elements_;
};

}  // namespace qcortex::host
