#pragma once

#include <memory>

#include "host_tools/device/rtl/hardware.hpp"
#include "host_tools/model/trainer.hpp"

namespace qcortex::host {

/// Builds the Verilog with Verilator, and goes on from `start` in it. Its report has
/// `cycles_per_patch`.
std::unique_ptr<Trainer> make_rtl_trainer(const Hardware& hardware, const Model& start);

}  // namespace qcortex::host
