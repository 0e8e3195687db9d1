#include "qcortex/crc.hpp"

#include <array>

namespace qcortex {
namespace {

// Firmware that is built for size takes half a byte at a time, with a table a sixteenth as large.
#ifdef __OPTIMIZE_SIZE__
constexpr int digit_bits = 4;
#else
constexpr int digit_bits = 8;
#endif

constexpr auto remainders = [] {
  std::array<std::uint32_t, 1 << digit_bits> table{};
  for (std::uint32_t digit = 0; digit < table.size(); ++digit) {
    std::uint32_t bits = digit;
    for (int bit = 0; bit < digit_bits; ++bit) bits = (bits >> 1) ^ ((bits & 1) * 0xedb88320U);
    table[digit] = bits;
  }
  return table;
}();

}  // namespace

std::uint32_t crc32(const void* data, std::size_t size, std::uint32_t previous) {
  const auto* bytes = static_cast<const std::uint8_t*>(data);
  std::uint32_t crc = ~previous;
  for (std::size_t i = 0; i < size; ++i) {
    crc ^= bytes[i];
#pragma GCC unroll 2
    for (int done = 0; done < 8; done += digit_bits) {
      crc = (crc >> digit_bits) ^ remainders[crc % remainders.size()];
    }
  }
  return ~crc;
}

}  // namespace qcortex
