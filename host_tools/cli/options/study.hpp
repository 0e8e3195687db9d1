#pragma once

#include "host_tools/cli/command.hpp"
#include "host_tools/studies/comparison/study.hpp"

namespace qcortex::host {

/// The options of the input, the design and the machine, --patches and --separation-loss.
Options study_options();

double read_separation_margin(const Arguments& arguments);

Study open_study(const Arguments& arguments);

}  // namespace qcortex::host
