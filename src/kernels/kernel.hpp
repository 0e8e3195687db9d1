#pragma once

// This translation unit's kernel. portable/kernel.hpp states what each one offers.

#include <cstdint>
#include <type_traits>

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

namespace qcortex::QCORTEX_KERNEL {

/// The type in which this kernel holds the weights and drives of a Broadcast<Operand>. SMLAD has no
/// form for bytes, so there they take 16 bits, which gives the same results.
template <class Operand>
using Held = std::conditional_t<QCORTEX_KERNEL_IS(smlad), std::int16_t, Operand>;

template <class Policy>
using OperandFor = Held<typename Policy::Operand>;

}  // namespace qcortex::QCORTEX_KERNEL
