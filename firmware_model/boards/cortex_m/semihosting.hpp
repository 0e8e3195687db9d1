#pragma once

// Services of an emulator or a debugger. Without one, a call faults.

#include <cstdint>

namespace qcortex::board::semihosting {

enum class Operation : std::uint32_t { open = 1, print = 4, write = 5, read = 6, exit = 0x20 };

inline std::int32_t call(Operation operation, const void* argument) {
  register std::int32_t r0 asm("r0") = static_cast<std::int32_t>(operation);
  register const void* r1 asm("r1") = argument;
  asm volatile("bkpt 0xab" : "+r"(r0) : "r"(r1) : "memory");
  return r0;
}

inline void print(const char* text) { call(Operation::print, text); }

inline void exit(std::uint32_t status) {
  constexpr std::uint32_t application_exit = 0x20026;
  const std::uint32_t arguments[] = {application_exit, status};
  call(Operation::exit, arguments);
}

}  // namespace qcortex::board::semihosting
