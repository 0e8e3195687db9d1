#include "engines/engine_of.hpp"

template qcortex::Engine qcortex::engine_of<qcortex::kernels::QCORTEX_KERNEL, qcortex::Q16>();
