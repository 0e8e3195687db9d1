#pragma once

// The choice among the kernels that were built. A build with several compiles engines/*.cpp once
// for each, and lists them in QCORTEX_KERNELS, fastest first.

#include "kernels/target.hpp"

#ifndef QCORTEX_KERNELS
#define QCORTEX_KERNELS QCORTEX_KERNEL
#endif

#if defined(__linux__) && (defined(__aarch64__) || defined(__arm__))
#include <sys/auxv.h>
#endif

namespace qcortex::kernels {

// A type for each kernel, to select its code by.
// clang-format off
struct portable { static constexpr const char* name = "portable"; };
struct smlad { static constexpr const char* name = "smlad"; };
struct helium { static constexpr const char* name = "helium"; };
struct neon { static constexpr const char* name = "neon"; };
struct neon_dot { static constexpr const char* name = "neon_dot"; };
struct avx2 { static constexpr const char* name = "avx2"; };
struct avx512 { static constexpr const char* name = "avx512"; };
// clang-format on

/// Whether this processor runs a kernel that the rest of the build does not take for granted.
template <class Kernel>
bool runs() {
  return true;
}

#if defined(__x86_64__)
template <>
inline bool runs<avx2>() {
  __builtin_cpu_init();
  return __builtin_cpu_supports("avx2") && __builtin_cpu_supports("bmi2") &&
         __builtin_cpu_supports("fma");
}
template <>
inline bool runs<avx512>() {
  return runs<avx2>() && __builtin_cpu_supports("avx512vnni") &&
         __builtin_cpu_supports("avx512bw") && __builtin_cpu_supports("avx512vl");
}
#elif defined(__linux__) && defined(__aarch64__)
template <>
inline bool runs<neon_dot>() {
  return (getauxval(AT_HWCAP) & HWCAP_ASIMDDP) != 0;
}
#elif defined(__linux__) && defined(__arm__)
template <>
inline bool runs<neon>() {
  return (getauxval(AT_HWCAP) & HWCAP_ARM_NEON) != 0;
}
#endif

template <class Kernel, class... Slower, class Make>
[[gnu::always_inline]] inline auto choose_among(int wanted, Make make) {
  using Result = decltype(make.template operator()<Kernel>());
  if constexpr (sizeof...(Slower) == 0) {
    return wanted == 0 ? make.template operator()<Kernel>() : Result{};
  } else {
    if (runs<Kernel>() && wanted-- == 0) return make.template operator()<Kernel>();
    return choose_among<Slower...>(wanted, make);
  }
}

/// `make<Kernel>()` for the `wanted`-th kernel that this processor runs. Past the last, `{}`.
template <class Make>
[[gnu::always_inline]] inline auto choose(int wanted, Make make) {
  return choose_among<QCORTEX_KERNELS>(wanted, make);
}

}  // namespace qcortex::kernels
