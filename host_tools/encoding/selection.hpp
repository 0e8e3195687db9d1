#pragma once

#include <string>
#include <vector>

#include "host_tools/cli/command.hpp"

namespace qcortex::host {

/// Which responses count. The rest become zero.
struct Selection {
  std::vector<int> left_out = {};  ///< neurons
  float threshold = 0;             ///< smaller magnitudes are left out

  bool takes_all() const { return left_out.empty() && threshold == 0; }
};

/// --without, --only and --threshold.
Options selection_options();
Selection read_selection(const Arguments& arguments, int neurons);

}  // namespace qcortex::host
