#pragma once

#include <cstdint>
#include <memory>
#include <optional>

#include "firmware_model/protocol/messages.hpp"
#include "host_tools/device/board/connection.hpp"

namespace qcortex::host {

/// What a run asks of the device.
struct BoardSettings {
  bool emulated = false;
  double timeout = 0;                  ///< seconds
  double sensor_rate = 0;              ///< patches a second; 0 for a sender that can wait
  std::optional<double> device_speed;  ///< multiply-accumulates a second
  double raw_scale = 0;                ///< counts per unit of raw data; 0 to send white patches
  bool from_flash = false;
  firmware::Setup setup{};  ///< less what depends on the device and the model
};

}  // namespace qcortex::host
