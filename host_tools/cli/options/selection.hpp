#pragma once

#include "host_tools/cli/command.hpp"
#include "host_tools/model/encoding/selection.hpp"

namespace qcortex::host {

/// --without, --only and --threshold.
Options selection_options();
Selection read_selection(const Arguments& arguments, int neurons);

}  // namespace qcortex::host
