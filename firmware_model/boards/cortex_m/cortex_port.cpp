#include "firmware_model/boards/cortex_m/cortex_port.hpp"

#include <algorithm>

#include "firmware_model/boards/cortex_m/registers.hpp"

extern "C" std::uint32_t stack_start[], stack_end[], slots_start[], slots_end[];

namespace qcortex::board {
namespace {

constexpr std::uintptr_t systick_control = 0xe000e010;
constexpr std::uintptr_t systick_reload = 0xe000e014;
constexpr std::uintptr_t systick_value = 0xe000e018;
constexpr std::uint32_t systick_span = 1 << 24;

constexpr std::uintptr_t nvic_enable = 0xe000e100;
constexpr std::uintptr_t nvic_disable = 0xe000e180;
constexpr std::uintptr_t nvic_unpend = 0xe000e280;

constexpr std::uint32_t unused_stack = 0x5ac3a53c;

volatile std::uint32_t systick_laps = 0;
std::uint64_t missed_ticks = 0;

}  // namespace

extern "C" void on_systick() { systick_laps = systick_laps + 1; }

CortexPort::CortexPort() {
  constexpr int own_frame = 16;
  const std::uint32_t* top = static_cast<std::uint32_t*>(__builtin_frame_address(0)) - own_frame;
  for (volatile std::uint32_t* word = stack_start; word < top; ++word) *word = unused_stack;
}

void CortexPort::start_stopwatch() {
  systick_laps = 0;
  missed_ticks = 0;
  word_at(systick_reload) = systick_span - 1;
  word_at(systick_value) = 0;
  resume_stopwatch(0);
}

void CortexPort::pause_stopwatch() {
  word_at(systick_control) = 0b100;
  asm volatile("dsb\n isb" ::: "memory");  // a last lap is counted first
}

void CortexPort::resume_stopwatch(std::uint64_t ticks_missed) {
  missed_ticks += ticks_missed;
  word_at(systick_control) = 0b111;  // the processor's clock, the interrupt, on
}

std::uint64_t CortexPort::stop_stopwatch() {
  pause_stopwatch();
  return missed_ticks + std::uint64_t{systick_laps} * systick_span +
         -word_at(systick_value) % systick_span;
}

std::uint32_t CortexPort::stack_used() const {
  const auto* deepest =
      std::find_if(+stack_start, +stack_end, [](auto word) { return word != unused_stack; });
  return (stack_end - deepest) * sizeof *deepest;
}

std::span<std::uint32_t> slot_region() { return {+slots_start, +slots_end}; }

void enable_interrupt(int number) {
  word_at(nvic_enable + number / 32 * sizeof(std::uint32_t)) = 1U << number % 32;
}

void await_interrupt(int number) {
  const std::uintptr_t offset = number / 32 * sizeof(std::uint32_t);
  const std::uint32_t bit = 1U << number % 32;
  asm volatile("cpsid i" ::: "memory");
  enable_interrupt(number);
  asm volatile("dsb\n wfi" ::: "memory");
  word_at(nvic_disable + offset) = bit;
  word_at(nvic_unpend + offset) = bit;
  asm volatile("dsb\n isb\n cpsie i" ::: "memory");
}

}  // namespace qcortex::board
