#pragma once

#include <string>
#include <vector>

#include "host_tools/cli/command.hpp"

namespace qcortex::host {

std::string program_help(const std::vector<Command>& commands);
std::string command_help(const Command& command);
/// qcortex(1), in roff.
std::string manual_page(const std::vector<Command>& commands);
std::string bash_completion(const std::vector<Command>& commands);

}  // namespace qcortex::host
