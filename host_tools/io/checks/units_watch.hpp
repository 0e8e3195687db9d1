#pragma once

#include <string>

#include "host_tools/support/matrix.hpp"

namespace qcortex::host {

/// Notices input whose scale is so far from the model's that rounding or saturation ruins the
/// codes, as when it is in other units. It looks at every row only while the input is faint.
class UnitsWatch {
 public:
  /// The resolution and the largest value of the core's input.
  UnitsWatch(double step, double limit) : step_(step), limit_(limit) {}

  void add(const RowsView& white);
  /// Refuses such input. `name` is for the message.
  void check(const std::string& name) const;

 private:
  /// The standard deviation of weighted rows, pooled over their columns.
  class Spread {
   public:
    void add(const RowsView& rows, Eigen::Index row, double weight);
    double rows() const { return rows_; }
    double sd() const;
    /// The least that float32 can show.
    double resolution() const;

   private:
    Eigen::ArrayXd first_;
    Eigen::ArrayXd sums_;
    double squares_ = 0;
    double rows_ = 0;
  };

  double step_;
  double limit_;
  bool lively_ = false;
  Spread until_lively_;
  Spread sampled_;
  double loud_rows_ = 0;
  double saturated_shares_ = 0;  ///< summed over the rows
};

}  // namespace qcortex::host
