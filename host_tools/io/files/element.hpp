#pragma once

#include <bit>
#include <cstddef>
#include <span>

namespace qcortex::host {

static_assert(std::endian::native == std::endian::little, "files are written as memory holds them");

/// How one value is stored, in NumPy's terms.
struct Element {
  char kind;  ///< 'f' float, 'i' signed, 'u' unsigned, 'b' boolean, 'U' or 'S' text
  std::size_t size;
  bool big_endian = false;

  bool operator==(const Element&) const = default;
  /// Whether `convert` can read it.
  bool is_number() const;
};

inline constexpr Element float32_element{'f', 4};
inline constexpr Element float64_element{'f', 8};
inline constexpr Element int64_element{'i', 8};
inline constexpr Element uint8_element{'u', 1};

/// Fills `values` from numbers that lie `stride` elements apart, starting at `bytes`, which need
/// not be aligned. `Value` is float or double.
template <class Value>
void convert(Element element, const char* bytes, std::size_t stride, std::span<Value> values);

}  // namespace qcortex::host
