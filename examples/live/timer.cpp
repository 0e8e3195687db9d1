// SysTick stands in for a converter's interrupt.

#include "timer.h"

#include "firmware_model/boards/cortex_m/registers.hpp"

namespace {

using qcortex::board::word_at;

constexpr std::uintptr_t systick_control = 0xe000e010;
constexpr std::uintptr_t systick_reload = 0xe000e014;
constexpr std::uint32_t cycles_per_sample = 16'000;

void (*volatile on_sample)() = nullptr;

}  // namespace

extern "C" void on_systick() { on_sample(); }

void timer_start(void (*handler)()) {
  on_sample = handler;
  word_at(systick_reload) = cycles_per_sample - 1;
  word_at(systick_control) = 0b111;  // the processor's clock, the interrupt, on
}

void timer_stop() { word_at(systick_control) = 0; }
