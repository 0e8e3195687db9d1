#pragma once

#include <memory>
#include <string>

#include "host_tools/device/board/connection.hpp"

namespace qcortex::host {

/// An emulated Cortex-M's clocks advance by exactly 2^6 ns with each instruction.
inline constexpr int instruction_shift = 6;
inline constexpr double emulated_instruction_seconds = 1e-9 * (1 << instruction_shift);

/// The board's image beside this program, built or installed. Refuses a missing one.
std::string find_image(const std::string& board);

/// Runs `image` under QEMU, which ends with the connection or with this program.
std::unique_ptr<Connection> start_emulator(const std::string& board, const std::string& image);

}  // namespace qcortex::host
