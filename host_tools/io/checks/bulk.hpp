#pragma once

#include <cstdint>

#include "host_tools/io/checks/excerpt.hpp"
#include "host_tools/support/matrix.hpp"

namespace qcortex::host {

// A row's power is its squared length once the bulk is white. It averages the number of channels.
inline double loud_power(Eigen::Index channels) { return 2.0 * static_cast<double>(channels) + 20; }
inline double far_power(Eigen::Index channels) { return 2.0 * static_cast<double>(channels) + 200; }

/// The whitening of a recording's ordinary rows, which its glitches do not move.
struct Bulk {
  Eigen::RowVectorXd mean;
  Eigen::RowVectorXd gains;  ///< bring each channel to a spread of 1, or are 0
  Matrix sphere;             ///< then makes them white

  Eigen::Index channels() const { return mean.size(); }
};

/// From a sample of the `length` rows.
Bulk find_bulk(SignalSource& source, std::uint64_t length, int threads);

}  // namespace qcortex::host
