#pragma once

#include <memory>

#include "host_tools/board/board_settings.hpp"
#include "host_tools/cli/command.hpp"
#include "host_tools/learning/trainer.hpp"

namespace qcortex::host {

/// A trainer that goes on from `start` in the firmware: on an emulated board, over a serial line,
/// or, given only a sensor, in this program. Null if none of these is asked for.
std::unique_ptr<Trainer> make_board_trainer(const Arguments& arguments, const Model& start);

/// The same for the device at the end of `connection`.
std::unique_ptr<Trainer> make_board_trainer(std::unique_ptr<Connection> connection,
                                            const BoardSettings& settings, const Model& start);

}  // namespace qcortex::host
