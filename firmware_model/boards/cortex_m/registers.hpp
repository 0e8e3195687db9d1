#pragma once

#include <cstdint>

namespace qcortex::board {

inline volatile std::uint32_t& word_at(std::uintptr_t address) {
  return *reinterpret_cast<volatile std::uint32_t*>(address);
}

inline void set_bits(std::uintptr_t address, std::uint32_t bits) {
  word_at(address) = word_at(address) | bits;
}

}  // namespace qcortex::board
