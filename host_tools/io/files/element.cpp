#include "host_tools/io/files/element.hpp"

#include <Eigen/Core>
#include <algorithm>
#include <array>
#include <cstdint>
#include <cstring>

namespace qcortex::host {
namespace {

template <class Stored, bool swapped, class Value>
void convert_from(const char* __restrict bytes, auto stride, std::span<Value> values) {
  for (Value& value : values) {
    std::array<char, sizeof(Stored)> raw;
    std::memcpy(raw.data(), bytes, raw.size());
    if constexpr (swapped) std::reverse(raw.begin(), raw.end());
    value = static_cast<Value>(std::bit_cast<Stored>(raw));
    bytes += stride * sizeof(Stored);
  }
}

/// Calls `visit` with a value of the type that `element` describes. False if there is none.
template <class Visit>
bool with_type(Element element, Visit visit) {
  const auto one_of = [&](auto... types) {
    return ((element.size == sizeof(types) && (visit(types), true)) || ...);
  };
  switch (element.kind) {
    case 'f':
      return one_of(Eigen::half{}, float{}, double{});
    case 'i':
      return one_of(std::int8_t{}, std::int16_t{}, std::int32_t{}, std::int64_t{});
    case 'u':
    case 'b':
      return one_of(std::uint8_t{}, std::uint16_t{}, std::uint32_t{}, std::uint64_t{});
    default:
      return false;
  }
}

}  // namespace

bool Element::is_number() const {
  return with_type(*this, [](auto) {});
}

template <class Value>
void convert(Element element, const char* bytes, std::size_t stride, std::span<Value> values) {
  with_type(element, [&]<class Stored>(Stored) {
    if (element.big_endian) {
      convert_from<Stored, true>(bytes, stride, values);
    } else if (stride == 1) {  // a constant stride lets the compiler vectorise
      convert_from<Stored, false>(bytes, std::integral_constant<std::size_t, 1>{}, values);
    } else {
      convert_from<Stored, false>(bytes, stride, values);
    }
  });
}

template void convert(Element, const char*, std::size_t, std::span<float>);
template void convert(Element, const char*, std::size_t, std::span<double>);

}  // namespace qcortex::host
