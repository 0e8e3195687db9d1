#pragma once

#include "host_tools/cli/command.hpp"
#include "host_tools/io/readers/input_settings.hpp"

namespace qcortex::host {

/// The options of every command that takes INPUT...
Options input_options();

InputSettings input_settings(const Arguments& arguments);

}  // namespace qcortex::host
