#pragma once

#include <vector>

#include "host_tools/io/checks/excerpt.hpp"

namespace qcortex::host {

/// Finds the few rows that lie far beyond all others and would bend the covariance. A heavy tail
/// has no such gap in it.
class GlitchFinder {
 public:
  /// The next rows. The first call sets each channel's centre and scale.
  void add(const MatrixView& rows);
  /// Call it once, after the last row.
  Stretches finish();

 private:
  /// A row, with its immediate repeats.
  struct Loud {
    Stretch rows;
    double power = 0;  ///< squared distance from the centre
  };

  void set_scales(const MatrixView& rows);
  void rank(const Loud& loud);

  Eigen::RowVectorXd centre_;
  Eigen::RowVectorXd gains_;
  Loud latest_;
  std::vector<Loud> loudest_;  ///< loudest first
  double other_power_ = 0;     ///< summed over the rows that are not in `loudest_`
};

}  // namespace qcortex::host
