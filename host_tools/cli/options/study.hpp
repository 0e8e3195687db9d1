#pragma once

#include "host_tools/cli/command.hpp"
#include "host_tools/studies/comparison/study.hpp"

namespace qcortex::host {

/// The options of the input, the design and the machine, and --patches.
Options study_options();

Study open_study(const Arguments& arguments);

}  // namespace qcortex::host
