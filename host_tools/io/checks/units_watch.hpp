#pragma once

#include <string>

#include "host_tools/support/matrix.hpp"

namespace qcortex::host {

/// Notices input whose scale is so far from the model's that it must be in other units. Offsets,
/// drift, artefacts and silence do not count.
class UnitsWatch {
 public:
  /// The resolution of the core's input.
  explicit UnitsWatch(double step) : step_(step) {}

  void add(const RowsView& white);
  /// Refuses such input. `name` is for the message.
  void check(const std::string& name) const;

 private:
  double step_;
  // Of every row, about the first, until one strays from it.
  bool faint_ = true;
  Eigen::RowVectorXf first_;
  Eigen::RowVectorXd sums_;
  double squares_ = 0;
  double rows_ = 0;
  // Of the changes from one row to the next, at some rows.
  double changes_ = 0;
  double large_changes_ = 0;
  double large_squares_ = 0;
};

}  // namespace qcortex::host
