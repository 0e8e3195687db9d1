#pragma once

// QCORTEX_KERNEL names the kernel of this translation unit, and the namespace of all code that
// depends on it. It follows from the compiler's feature macros, unless a build names another.

#if __cplusplus <= 201703L
#error "qcortex needs C++20: compile its sources with -std=c++20 or -std=gnu++20"
#endif

#ifndef QCORTEX_KERNEL
#if defined(__ARM_FEATURE_MVE)
#define QCORTEX_KERNEL helium
#elif defined(__ARM_FEATURE_SIMD32) && __ARM_ARCH_PROFILE == 'M'
#define QCORTEX_KERNEL smlad
#elif defined(__ARM_FEATURE_DOTPROD)
#define QCORTEX_KERNEL neon_dot
#elif defined(__ARM_NEON)
#define QCORTEX_KERNEL neon
#elif defined(__AVX512VNNI__) && defined(__AVX512BW__) && defined(__AVX512VL__)
#define QCORTEX_KERNEL avx512
#elif defined(__AVX2__)
#define QCORTEX_KERNEL avx2
#else
#define QCORTEX_KERNEL portable
#endif
#endif

// The preprocessor compares only numbers.
#define QCORTEX_NUMBER_portable 1
#define QCORTEX_NUMBER_smlad 2
#define QCORTEX_NUMBER_helium 3
#define QCORTEX_NUMBER_neon 4
#define QCORTEX_NUMBER_neon_dot 5
#define QCORTEX_NUMBER_avx2 6
#define QCORTEX_NUMBER_avx512 7
#define QCORTEX_JOIN(left, right) left##right
#define QCORTEX_NUMBER(kernel) QCORTEX_JOIN(QCORTEX_NUMBER_, kernel)
#define QCORTEX_KERNEL_IS(kernel) (QCORTEX_NUMBER(QCORTEX_KERNEL) == QCORTEX_NUMBER(kernel))
