#pragma once

#include "host_tools/numerics/linalg/product.hpp"

namespace qcortex::host::reference {

#ifdef __x86_64__
template <class Loop>
[[gnu::target("avx512f"), gnu::flatten]] void with_avx512(Loop loop) {
  loop();
}

template <class Loop>
[[gnu::target("avx2"), gnu::flatten]] void with_avx2(Loop loop) {
  loop();
}
#endif

/// Sets `out[i]` to `value(i)` for each i under `count`, on the processor's widest vectors, which
/// Eigen cannot choose at run time. Each value has the same bits on all of them.
template <class Value>
void fill(double* out, Eigen::Index count, Value value) {
  const auto loop = [=] {
    for (Eigen::Index i = 0; i < count; ++i) out[i] = value(i);
  };
#ifdef __x86_64__
  static const VectorUnit unit = widest_vector_unit();
  if (unit == VectorUnit::avx512) return with_avx512(loop);
  if (unit == VectorUnit::avx2) return with_avx2(loop);
#endif
  loop();
}

}  // namespace qcortex::host::reference
