#pragma once

// This translation unit's kernel. portable/kernel.hpp states what each one offers.

#include "kernels/target.hpp"

#if QCORTEX_KERNEL_IS(helium)
#include "kernels/helium/kernel.hpp"
#elif QCORTEX_KERNEL_IS(smlad)
#include "kernels/smlad/kernel.hpp"
#elif QCORTEX_KERNEL_IS(neon) || QCORTEX_KERNEL_IS(neon_dot)
#include "kernels/neon/kernel.hpp"
#elif QCORTEX_KERNEL_IS(avx512)
#include "kernels/avx512/kernel.hpp"
#elif QCORTEX_KERNEL_IS(avx2)
#include "kernels/avx2/kernel.hpp"
#else
#include "kernels/portable/kernel.hpp"
#endif
