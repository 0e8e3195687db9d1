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
// A 64-bit machine has room for a table for each of eight bytes, which it looks up side by side.
constexpr int slices = digit_bits == 8 && sizeof(std::size_t) == 8 ? 8 : 1;

/// Table s gives the remainder of a digit that s more follow.
constexpr auto remainders = [] {
  std::array<std::array<std::uint32_t, 1 << digit_bits>, slices> tables{};
  for (std::uint32_t digit = 0; digit < tables[0].size(); ++digit) {
    std::uint32_t bits = digit;
    for (auto& table : tables) {
      for (int bit = 0; bit < digit_bits; ++bit) bits = (bits >> 1) ^ ((bits & 1) * 0xedb88320U);
      table[digit] = bits;
    }
  }
  return tables;
}();

}  // namespace

std::uint32_t crc32(const void* data, std::size_t size, std::uint32_t previous) {
  const auto* bytes = static_cast<const std::uint8_t*>(data);
  std::uint32_t crc = ~previous;
  for (; slices > 1 && size >= slices; size -= slices, bytes += slices) {
    const std::uint64_t before = crc;
    crc = 0;
#pragma GCC unroll 8
    for (int i = 0; i < slices; ++i) {
      crc ^= remainders[slices - 1 - i][(bytes[i] ^ (before >> 8 * i)) % remainders[0].size()];
    }
  }
  for (std::size_t i = 0; i < size; ++i) {
    crc ^= bytes[i];
#pragma GCC unroll 2
    for (int done = 0; done < 8; done += digit_bits) {
      crc = (crc >> digit_bits) ^ remainders[0][crc % remainders[0].size()];
    }
  }
  return ~crc;
}

}  // namespace qcortex
