#pragma once

#if defined(__linux__) && (defined(__aarch64__) || defined(__arm__))
#include <sys/auxv.h>
#endif

/// Whether this processor runs each kernel that was built.
namespace qcortex::processor {

inline bool runs_portable() { return true; }

// A microcontroller's one kernel is chosen when it is built.
inline bool runs_smlad() { return true; }
inline bool runs_helium() { return true; }

#if defined(__x86_64__)
inline bool runs_avx2() {
  __builtin_cpu_init();
  return __builtin_cpu_supports("avx2") && __builtin_cpu_supports("bmi2") &&
         __builtin_cpu_supports("fma");
}
inline bool runs_avx512() {
  return runs_avx2() && __builtin_cpu_supports("avx512vnni") &&
         __builtin_cpu_supports("avx512bw") && __builtin_cpu_supports("avx512vl");
}
#elif defined(__linux__) && defined(__aarch64__)
inline bool runs_neon() { return true; }
inline bool runs_neon_dot() { return (getauxval(AT_HWCAP) & HWCAP_ASIMDDP) != 0; }
#elif defined(__linux__) && defined(__arm__)
inline bool runs_neon() { return (getauxval(AT_HWCAP) & HWCAP_ARM_NEON) != 0; }
#endif

}  // namespace qcortex::processor
