#pragma once

// Compiles a function once for each width of vector, and lets the loader choose among them. Its
// file needs `qcortex_vectorise` in the layer's build.cmake.
#if defined(__x86_64__) && !defined(__clang__)
#define QCORTEX_WIDEST [[gnu::target_clones("arch=x86-64-v4", "avx2", "default")]]
#else
#define QCORTEX_WIDEST
#endif
