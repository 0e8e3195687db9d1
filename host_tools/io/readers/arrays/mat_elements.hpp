#pragma once

#include <optional>
#include <string_view>
#include <vector>

#include "host_tools/io/readers/arrays/spool.hpp"

namespace qcortex::host {

/// The top-level elements of a version 5 .mat file, one for each variable. Other files have none.
class MatElements {
 public:
  /// Refuses a file that is cut short. `name` is for messages.
  MatElements(const std::string& path, std::string name);

  bool empty() const { return elements_.empty(); }
  /// Refuses an uncompressed part, at any depth, that is longer than the file or has more items
  /// than bytes. matio would set them all up before it read any.
  void check_sizes() const;
  /// Writes a .mat file that holds only variable `index`, or else all, uncompressed.
  void extract(std::optional<std::size_t> index, Spool& into) const;

 private:
  std::uint32_t word_at(std::string_view bytes, std::size_t at = 0) const;
  double count_items(std::string_view array) const;
  void inflate_into(std::string_view packed, Spool& into) const;

  MappedFile file_;
  std::string name_;
  std::vector<std::string_view> elements_;
};

}  // namespace qcortex::host
