#pragma once

// Printing and timing for a program that runs under QEMU, or on the host, where it takes no time.

#include <cstdint>

#ifdef __linux__
#include <cstdio>
#include <cstdlib>

inline void print(const char* text) { std::fputs(text, stderr); }
inline void finish(int status) { std::exit(status); }
inline void start_stopwatch() {}
inline std::uint32_t stopwatch() { return 0; }
#else
#include "firmware_model/boards/cortex_m/registers.hpp"
#include "firmware_model/boards/cortex_m/semihosting.hpp"

inline void print(const char* text) { qcortex::board::semihosting::print(text); }
inline void finish(int status) { qcortex::board::semihosting::exit(status); }

inline void start_stopwatch() {
  qcortex::board::word_at(0xe000e014) = 0xffffff;
  qcortex::board::word_at(0xe000e018) = 0;
  qcortex::board::word_at(0xe000e010) = 0b101;
}

/// SysTick's ticks, modulo 2^24.
inline std::uint32_t stopwatch() { return -qcortex::board::word_at(0xe000e018) & 0xffffff; }

extern "C" void on_fault() {
  print("fault\n");
  finish(1);
}
#endif

/// In hexadecimal, on a line of its own.
inline void print(std::uint32_t value) {
  char line[] = "12345678\n";
  for (int digit = 0; digit < 8; ++digit)
    line[7 - digit] = "0123456789abcdef"[value >> 4 * digit & 15];
  print(line);
}
