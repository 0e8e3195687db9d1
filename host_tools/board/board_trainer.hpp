#pragma once

#include <memory>

#include "host_tools/cli/command.hpp"
#include "host_tools/learning/trainer.hpp"

namespace qcortex::host {

/// --board, --port and the options of the line and the sensor.
Options board_options();

/// A trainer that goes on from `start` in the firmware: on an emulated board, over a serial line,
/// or, given only a sensor's rate, in this program. Null if none of these is asked for.
std::unique_ptr<Trainer> make_board_trainer(const Arguments& arguments, const Model& start);

}  // namespace qcortex::host
