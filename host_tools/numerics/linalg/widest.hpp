#pragma once

// Loops on the processor's widest vectors, which Eigen cannot choose at run time. A file that has
// them is named to `qcortex_vectorise` in its layer's build.cmake.

#include "host_tools/numerics/linalg/product.hpp"

namespace qcortex::host {

#ifdef __x86_64__
template <class Loop>
[[gnu::target("avx512f"), gnu::flatten]] auto with_avx512(Loop loop) {
  return loop();
}

template <class Loop>
[[gnu::target("avx2"), gnu::flatten]] auto with_avx2(Loop loop) {
  return loop();
}
#endif

/// `loop()`, which has the same bits on every width.
template <class Loop>
auto on_widest(Loop loop) {
#ifdef __x86_64__
  static const VectorUnit unit = widest_vector_unit();
  if (unit == VectorUnit::avx512) return with_avx512(loop);
  if (unit == VectorUnit::avx2) return with_avx2(loop);
#endif
  return loop();
}

/// Sets `out[i]` to `value(i)` for each i under `count`.
template <class Out, class Value>
void fill(Out* out, Eigen::Index count, Value value) {
  on_widest([=] {
    for (Eigen::Index i = 0; i < count; ++i) out[i] = value(i);
  });
}

}  // namespace qcortex::host
