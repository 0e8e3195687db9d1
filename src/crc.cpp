#include "qcortex/crc.hpp"

#include <array>

namespace qcortex {
namespace {

constexpr auto remainders = [] {
  std::array<std::uint32_t, 256> table{};
  for (std::uint32_t byte = 0; byte < table.size(); ++byte) {
    std::uint32_t bits = byte;
    for (int bit = 0; bit < 8; ++bit) bits = (bits >> 1) ^ ((bits & 1) * 0xedb88320U);
    table[byte] = bits;
  }
  return table;
}();

}  // namespace

std::uint32_t crc32(const void* data, std::size_t size, std::uint32_t previous) {
  const auto* bytes = static_cast<const std::uint8_t*>(data);
  std::uint32_t crc = ~previous;
  for (std::size_t i = 0; i < size; ++i) crc = (crc >> 8) ^ remainders[(crc ^ bytes[i]) & 0xff];
  return ~crc;
}

}  // namespace qcortex
