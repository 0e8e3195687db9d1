#pragma once

#include "host_tools/cli/command.hpp"
#include "host_tools/device/board/board_trainer.hpp"

namespace qcortex::host {

/// --board, --port and the options of the line and the sensor.
Options board_options();

/// Nothing if no device is asked for. Refuses options that would have no effect.
std::optional<BoardSettings> read_board_settings(const Arguments& arguments);

/// The emulator, the serial line or the firmware in this program, as the options say.
std::unique_ptr<Connection> connect_device(const Arguments& arguments);

/// A trainer that goes on from `start` in the firmware: on an emulated board, over a serial line,
/// or, given only a sensor, in this program. Null if none of these is asked for.
std::unique_ptr<Trainer> make_board_trainer(const Arguments& arguments, const Model& start);

}  // namespace qcortex::host
