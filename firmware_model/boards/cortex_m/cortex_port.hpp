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

  /// For work in which SysTick's handler cannot run: the port times that by another clock.
  static void pause_stopwatch();
  static void resume_stopwatch(std::uint64_t ticks_missed);
};

/// The region `slots` of memory.ld.
std::span<std::uint32_t> slot_region();

/// Sleeps while the peripheral's interrupt line is low. No handler runs. It may return early.
void await_interrupt(int number);

void enable_interrupt(int number);

/// The vector table from the first interrupt up to `Number`, the only one that is handled. A port
/// defines one constant of this type in the section .vectors.interrupts.
template <int Number>
struct InterruptTable {
  constexpr explicit InterruptTable(void (*handler)()) { handlers[Number] = handler; }
  void (*handlers[Number + 1])() = {};
};

/// Each board's port.cpp defines this. It is called once.
firmware::Port& open_port();

}  // namespace qcortex::board
