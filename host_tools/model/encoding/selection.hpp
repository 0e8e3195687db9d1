#pragma once

#include <vector>

namespace qcortex::host {

/// Which responses count. The rest become zero.
struct Selection {
  std::vector<int> left_out = {};  ///< neurons
  float threshold = 0;             ///< smaller magnitudes are left out
  /// Whether cleaning gives just the sources that count, and not the input less the others.
  bool only = false;

  bool takes_all() const { return left_out.empty() && threshold == 0; }
};

}  // namespace qcortex::host
