#pragma once

#include <cstdint>
#include <string>
#include <string_view>
#include <vector>

#include "host_tools/io/files/element.hpp"
#include "host_tools/io/files/output_file.hpp"

namespace qcortex::host {

using Shape = std::vector<std::uint64_t>;

/// An array in NumPy's .npy format, as a view of the file's bytes.
struct NpyArray {
  Element element;
  Shape shape;
  bool fortran_order;
  std::string_view data;  ///< exactly the elements that `shape` promises

  std::uint64_t count() const { return data.size() / element.size; }
  /// How many elements lie between neighbours along `axis`.
  std::uint64_t stride(std::size_t axis) const;
};

/// Reads format versions 1 to 3. `name` is for messages.
NpyArray parse_npy(std::string_view bytes, std::string_view name);

/// The same from a file's first bytes alone. `data` is then whatever follows the header.
NpyArray parse_npy_header(std::string_view bytes, std::string_view name);

/// What precedes a C-order array's data. Its length does not depend on the shape's values.
std::string npy_header(Element element, const Shape& shape);

}  // namespace qcortex::host
