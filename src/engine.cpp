#include "qcortex/engine.hpp"

#include "kernels/processor.hpp"
#include "policy.hpp"

// The build defines QCORTEX_KERNELS(X) as X(name) for each kernel, fastest first.
#include "kernel_list.hpp"

#define QCORTEX_DECLARE(kernel) \
  namespace qcortex::kernel {   \
  template <class Policy>       \
  Engine engine();              \
  }
QCORTEX_KERNELS(QCORTEX_DECLARE)

namespace qcortex {
namespace {

/// The engine of the `wanted`-th kernel that this processor runs. Past the last, it is empty.
template <class Policy>
Engine choose(int wanted) {
#define QCORTEX_TRY(kernel) \
  if (processor::runs_##kernel() && wanted-- == 0) return kernel::engine<Policy>();
  QCORTEX_KERNELS(QCORTEX_TRY)
  return {};
}

}  // namespace

int kernel_count() {
  int count = 0;
  while (kernel_name(count) != nullptr) ++count;
  return count;
}

const char* kernel_name(int kernel) { return q16_engine(kernel).kernel; }

Engine q16_engine(int kernel) { return choose<Q16>(kernel); }
Engine q8_engine(int kernel) { return choose<Q8>(kernel); }
Engine general_engine(int kernel) { return choose<General>(kernel); }

Engine engine_for(const Settings& settings, int kernel) {
  if (Q16::covers(settings)) return q16_engine(kernel);
  return Q8::covers(settings) ? q8_engine(kernel) : general_engine(kernel);
}

}  // namespace qcortex
