#pragma once

#include "host_tools/model/model.hpp"

namespace qcortex::host {

/// `model` if the core can run it. A float model becomes a q16 one with its weights rounded, which
/// takes up the falling floor of the steps where the float run left it.
Model device_model(Model model);

}  // namespace qcortex::host
