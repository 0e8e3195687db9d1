#pragma once

// The rule writes each loop over synapses once, as `sweep(count, body)`. That is a plain loop,
// which a compiler may vectorise. Where it does that badly, a kernel has lanes of its own: an index
// that stands for several values, with overloads of what rule/vector.hpp and fixed.hpp do to one.

#include "kernels/target.hpp"

#if QCORTEX_KERNEL_IS(helium)
#include "kernels/helium/lanes.hpp"
#elif QCORTEX_KERNEL_IS(smlad)
#include "kernels/smlad/lanes.hpp"
#else
#include "kernels/portable/lanes.hpp"
#endif
