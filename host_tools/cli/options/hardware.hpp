#pragma once

#include "host_tools/cli/command.hpp"
#include "host_tools/device/rtl/rtl_trainer.hpp"

namespace qcortex::host {

Option physical_neurons_option();
Hardware read_hardware(const Arguments& arguments, const Design& design);

/// The trainer of --board rtl, or null if that is not asked for. `others` are the options of
/// other boards, which it refuses.
std::unique_ptr<Trainer> make_rtl_board(const Arguments& arguments, const Model& start,
                                        const Options& others);

}  // namespace qcortex::host
