#pragma once

#include <string>
#include <vector>

#include "host_tools/cli/command.hpp"

namespace qcortex::host {

/// Runs the command that `words` names, and turns any failure into a message and status 2.
int run_program(const std::vector<Command>& commands, const std::vector<std::string>& words);

}  // namespace qcortex::host
