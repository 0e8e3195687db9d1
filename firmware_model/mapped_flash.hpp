#pragma once

#include <cstddef>
#include <cstdint>
#include <span>

#include "firmware_model/port.hpp"

namespace qcortex::firmware {

/// The two halves of a range of addresses as slots. By itself it is flash emulated in RAM. Real
/// flash overrides `erase`, and wraps `write` in what its controller needs.
class MappedFlash : public Flash {
 public:
  explicit MappedFlash(std::span<std::uint32_t> both) : both_(both) {}

  Bytes contents(int slot) const final {
    return {reinterpret_cast<const std::uint8_t*>(words(slot).data()), words(slot).size_bytes()};
  }

  void erase(int slot) override {
    for (std::uint32_t& word : words(slot)) word = UINT32_MAX;
  }

  void write(int slot, std::size_t offset, std::uint32_t word) override {
    static_cast<volatile std::uint32_t&>(words(slot)[offset / sizeof word]) = word;
  }

 protected:
  std::span<std::uint32_t> words(int slot) const {
    return both_.subspan(slot * (both_.size() / 2), both_.size() / 2);
  }

 private:
  std::span<std::uint32_t> both_;
};

}  // namespace qcortex::firmware
