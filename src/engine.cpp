#include "qcortex/engine.hpp"

#include "kernels/choice.hpp"
#include "policy.hpp"

namespace qcortex {
namespace {

template <class Policy>
Engine choose(int wanted) {
  return kernels::choose(wanted, []<class Kernel>() { return engine_of<Kernel, Policy>(); });
}

}  // namespace

int kernel_count() {
  int count = 0;
  while (kernel_name(count) != nullptr) ++count;
  return count;
}

const char* kernel_name(int kernel) {
  return kernels::choose(kernel, []<class Kernel>() { return Kernel::name; });
}

Engine q16_engine(int kernel) { return choose<Q16>(kernel); }
Engine q8_engine(int kernel) { return choose<Q8>(kernel); }
Engine general_engine(int kernel) { return choose<General>(kernel); }

Engine engine_for(const Settings& settings, int kernel) {
  if (Q16::covers(settings)) return q16_engine(kernel);
  return Q8::covers(settings) ? q8_engine(kernel) : general_engine(kernel);
}

}  // namespace qcortex
