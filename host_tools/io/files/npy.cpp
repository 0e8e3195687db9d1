#include "host_tools/io/files/npy.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <charconv>
#include <cstring>
#include <functional>
#include <numeric>

#include "host_tools/support/error.hpp"

namespace qcortex::host {
namespace {

constexpr std::string_view magic = "\x93NUMPY";
constexpr std::size_t length_offset = magic.size() + 2;
constexpr std::size_t alignment = 64;
constexpr std::size_t most_axes = 32;
constexpr std::size_t character_size = 4;  // 'U' counts UTF-32 characters, not bytes

std::string_view skip(std::string_view text, std::string_view characters) {
  return text.substr(std::min(text.find_first_not_of(characters), text.size()));
}

Element element_named(std::string_view type, std::string_view name) {
  std::uint32_t size = 0;
  std::from_chars(type.begin() + 2, type.end(), size);
  const Element element{type[1], type[1] == 'U' ? size * character_size : size, type[0] == '>'};
  const bool text = (element.kind == 'U' || element.kind == 'S') && size > 0;
  if (text || element.is_number()) return element;
  if (element.kind == 'O') fail("{} holds Python objects; save an array of numbers", name);
  if (element.kind == 'c') fail("{} holds complex numbers; save real ones", name);
  fail("{} holds values of type {:.16}; save them as float32 or float64", name, type);
}

/// `text` is the Python dictionary that describes the array.
NpyArray described_by(std::string_view text, std::string_view name, std::string_view data) {
  const auto require = [&](bool holds) {
    if (!holds) fail("{} has a damaged .npy header", name);
  };
  const auto from_value_of = [&](std::string_view key) {
    const std::size_t colon = text.find(':', text.find(key));
    require(colon != std::string_view::npos);
    return skip(text.substr(colon + 1), " ");
  };
  std::string_view type = from_value_of("descr");
  if (type.starts_with('['))
    fail("{} holds records with named fields; save a plain array of numbers", name);
  require(type.size() > 3);
  type = type.substr(1, type.find(type[0], 1) - 1);
  const std::string_view order = from_value_of("fortran_order");
  std::string_view rest = from_value_of("shape");
  require(type.size() >= 2 && (order.starts_with("True") || order.starts_with("False")) &&
          rest.starts_with('('));
  Shape shape;
  for (rest = skip(rest, "( "); !rest.starts_with(')'); rest = skip(rest, "L, ")) {
    const auto [end, error] = std::from_chars(rest.begin(), rest.end(), shape.emplace_back());
    require(error == std::errc{} && shape.size() <= most_axes);
    rest = {end, rest.end()};
  }
  return {element_named(type, name), shape, order.starts_with("True"), data};
}

std::uint64_t product(Shape::const_iterator first, Shape::const_iterator last) {
  return std::accumulate(first, last, std::uint64_t{1}, std::multiplies{});
}

}  // namespace

std::uint64_t NpyArray::stride(std::size_t axis) const {
  return fortran_order ? product(shape.begin(), shape.begin() + axis)
                       : product(shape.begin() + axis + 1, shape.end());
}

NpyArray parse_npy_header(std::string_view bytes, std::string_view name) {
  if (!bytes.starts_with(magic) || bytes.size() < length_offset + sizeof(std::uint32_t)) {
    fail("{} is not a NumPy .npy file", name);
  }
  const int version = bytes[magic.size()];
  if (version < 1 || version > 3) fail("{} has .npy version {}, which is unknown", name, version);
  const std::size_t length_size = version == 1 ? 2 : 4;
  std::uint32_t length = 0;
  std::memcpy(&length, &bytes[length_offset], length_size);
  bytes.remove_prefix(length_offset + length_size);
  if (length > bytes.size()) fail("{} is cut short inside its header", name);
  return described_by(bytes.substr(0, length), name, bytes.substr(length));
}

NpyArray parse_npy(std::string_view bytes, std::string_view name) {
  NpyArray array = parse_npy_header(bytes, name);
  std::uint64_t size = array.element.size;
  bool overflows = false;
  for (const std::uint64_t extent : array.shape) {
    overflows |= __builtin_mul_overflow(size, extent, &size);
  }
  if (overflows || size > array.data.size()) {
    fail("{} is cut short: its header promises {} values, but only {} follow", name,
         array.shape.empty() ? "1" : fmt::to_string(fmt::join(array.shape, " x ")), array.count());
  }
  array.data = array.data.substr(0, size);
  return array;
}

std::string npy_header(Element element, const Shape& shape) {
  constexpr std::size_t room_for_keys = 80;
  constexpr std::size_t room_per_axis = 22;
  const std::size_t blocks = (room_for_keys + room_per_axis * shape.size()) / alignment + 1;
  const auto length =
      static_cast<std::uint16_t>(blocks * alignment - length_offset - sizeof(std::uint16_t));
  const std::string dictionary =
      fmt::format("{{'descr': '{}{}{}', 'fortran_order': False, 'shape': ({}{}), }}",
                  element.size == 1 ? '|' : '<', element.kind,
                  element.kind == 'U' ? element.size / character_size : element.size,
                  fmt::join(shape, ", "), shape.size() == 1 ? "," : "");
  return fmt::format("{}\x01{}{}{:<{}}\n", magic, '\0', bytes_of(std::span(&length, 1)), dictionary,
                     length - 1);
}

}  // namespace qcortex::host
