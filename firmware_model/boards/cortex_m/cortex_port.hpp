#pragma once

#include <cstdint>
#include <span>

#include "firmware_model/port.hpp"

namespace qcortex::board {

/// What every Cortex-M gives a port: SysTick as the stopwatch, and the depth of the stack.
class CortexPort : public firmware::Port {
 public:
  CortexPort();

  void start_stopwatch() override;
  std::uint64_t stop_stopwatch() override;
  std::uint32_t stack_used() const final;
};

/// The region `slots` of memory.ld.
std::span<std::uint32_t> slot_region();

/// Sleeps while the peripheral's interrupt line is low. No handler runs. It may return early.
void await_interrupt(int number);

/// Each board's port.cpp defines this. It is called once.
firmware::Port& open_port();

}  // namespace qcortex::board
