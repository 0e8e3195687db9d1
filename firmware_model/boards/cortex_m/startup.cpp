// From reset to `main`, for any Cortex-M.

#include <cstdint>

#include "firmware_model/boards/cortex_m/registers.hpp"

using Handler = void (*)();

extern "C" {

// From sections.ld.
extern std::uint32_t stack_end[], data_image[], data_start[], data_end[], bss_start[], bss_end[];
extern Handler constructors_start[], constructors_end[];

int run_main() asm("main");

[[noreturn]] void halt() {
  for (;;) asm volatile("wfi");
}

/// An image may define its own.
[[gnu::weak, noreturn]] void on_fault() { halt(); }
[[gnu::weak]] void on_systick() {}

[[noreturn]] void reset() {
#if defined(__ARM_FEATURE_MVE) || defined(__ARM_FP)
  constexpr std::uintptr_t cpacr = 0xe000ed88;
  qcortex::board::word_at(cpacr) = 0xf << 20;  // coprocessors 10 and 11
  asm volatile("dsb\n isb" ::: "memory");
#endif
#ifdef __ARM_FEATURE_MVE
  constexpr std::uintptr_t ccr = 0xe000ed14;
  qcortex::board::set_bits(ccr, 1 << 19);  // LOB: without its cache, hardware loops are branches
  asm volatile("dsb\n isb" ::: "memory");
#endif
  const std::uint32_t* from = data_image;
  for (volatile std::uint32_t* to = data_start; to != data_end; ++to) *to = *from++;
  for (volatile std::uint32_t* to = bss_start; to != bss_end; ++to) *to = 0;
  for (const Handler* construct = constructors_start; construct != constructors_end; ++construct) {
    (*construct)();
  }
  run_main();
  halt();
}

}  // extern "C"

namespace {

/// A port that uses interrupts continues this table in the section .vectors.interrupts.
[[gnu::section(".vectors"), gnu::used]] const struct {
  const void* stack = stack_end;
  Handler start = reset;
  Handler faults[6] = {on_fault, on_fault, on_fault, on_fault, on_fault, on_fault};
  Handler unused[7] = {};
  Handler systick = on_systick;
} vectors;

}  // namespace
