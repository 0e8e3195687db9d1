#pragma once

#include "qcortex/live.hpp"

namespace qcortex {

/// engines/live.cpp defines it for each kernel that is built.
template <class Kernel>
LiveEngine live_engine_of();

}  // namespace qcortex
