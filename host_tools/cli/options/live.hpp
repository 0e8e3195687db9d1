#pragma once

#include "host_tools/cli/command.hpp"
#include "host_tools/device/board/board_settings.hpp"
#include "host_tools/model/live/track.hpp"

namespace qcortex::host {

/// --dim, --dtype and --memory.
Options live_options();

/// --board, --port and the options of their line.
Options line_options();
/// Nothing if no device is asked for.
std::optional<BoardSettings> read_line_settings(const Arguments& arguments);

Element read_element(const Arguments& arguments);
/// 0 if it is left to the rule.
std::uint32_t read_memory(const Arguments& arguments);
/// `model` is the one that the stream is for, or null.
LiveSource open_live_source(const Arguments& arguments, const Model* model);

}  // namespace qcortex::host
