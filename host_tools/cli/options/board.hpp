#pragma once

#include "host_tools/cli/command.hpp"
#include "host_tools/device/board/board.hpp"
#include "host_tools/device/rtl/hardware.hpp"

namespace qcortex::host {

/// --board, --port and the options of the line and the sensor.
Options board_options();

/// Those of them that `track` has: --board, --port and the options of their line.
Options line_options();
/// Nothing if neither is given.
std::optional<BoardSettings> read_line_settings(const Arguments& arguments);

/// The emulator, the serial line or the firmware in this program, as the options say.
std::unique_ptr<Connection> connect_device(const Arguments& arguments);

/// A trainer that goes on from `start` in the firmware: on an emulated board, over a serial line,
/// or, given only a sensor, in this program. Null if none of these is asked for.
std::unique_ptr<Trainer> make_board_trainer(const Arguments& arguments, const Model& start);

Option physical_neurons_option();
Hardware read_hardware(const Arguments& arguments, const Design& design);

}  // namespace qcortex::host
