#pragma once

#include <cstdint>

#include "firmware_model/protocol/frame.hpp"

namespace qcortex::board {

/// The bytes that a UART's interrupt handler has received while the firmware was busy.
template <std::uint32_t Capacity>
class Backlog {
 public:
  static constexpr std::uint32_t capacity = Capacity;

  /// For the handler. A byte that finds no room is lost, and its frame is sent again.
  void put(std::uint8_t byte) {
    const std::uint32_t place = newest_;
    if (after(place) == oldest_) return;
    bytes_[place] = byte;
    newest_ = after(place);
  }

  /// Sleeps until there is a byte.
  firmware::Bytes take() {
    while (oldest_ == newest_) {
      // An interrupt that is masked still ends the sleep, so none can slip in before it.
      asm volatile("cpsid i" ::: "memory");
      if (oldest_ == newest_) asm volatile("dsb\n wfi" ::: "memory");
      asm volatile("cpsie i\n isb" ::: "memory");
    }
    taken_ = bytes_[oldest_];
    oldest_ = after(oldest_);
    return firmware::bytes_of(taken_);
  }

 private:
  static std::uint32_t after(std::uint32_t place) { return place == Capacity ? 0 : place + 1; }

  volatile std::uint32_t oldest_ = 0;
  volatile std::uint32_t newest_ = 0;
  volatile std::uint8_t bytes_[Capacity + 1]{};
  std::uint8_t taken_ = 0;
};

}  // namespace qcortex::board
