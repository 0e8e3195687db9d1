#pragma once

#include <cstdint>
#include <memory>
#include <optional>

#include "firmware_model/protocol/messages.hpp"
#include "host_tools/board/connection.hpp"
#include "host_tools/cli/command.hpp"

namespace qcortex::host {

/// What the command line asks of the device.
struct BoardSettings {
  bool emulated = false;
  double timeout = 0;                  ///< seconds
  double sensor_rate = 0;              ///< patches a second; 0 for a sender that can wait
  std::optional<double> device_speed;  ///< multiply-accumulates a second
  double raw_scale = 0;                ///< counts per unit of raw data; 0 to send white patches
  bool from_flash = false;
  firmware::Setup setup{};  ///< less what depends on the device and the model
};

/// --board, --port and the options of the line and the sensor.
Options board_options();

/// Nothing if no device is asked for. Refuses options that would have no effect.
std::optional<BoardSettings> read_board_settings(const Arguments& arguments);

/// The emulator, the serial line or the firmware in this program, as the options say.
std::unique_ptr<Connection> connect_device(const Arguments& arguments);

}  // namespace qcortex::host
