#pragma once

#include <limits>

#include "host_tools/device/golden/watched_learner.hpp"
#include "host_tools/numerics/reference/state.hpp"

namespace qcortex::host {

/// The error that rounding and saturation can account for in one stage, given exact operands.
struct Tolerance {
  /// Whether `fixed` is as close to `exact` as it should be.
  bool covers(const Matrix& fixed, const Matrix& exact) const;

  double absolute;         ///< root mean square
  double relative = 0.02;  ///< of the exact values' root mean square
  double reach = std::numeric_limits<double>::infinity();  ///< where the stage saturates
};

/// For one of `lockstep_stages`. `before` and `after` are the core's states around the window that
/// `record` holds.
Tolerance stage_tolerance(std::size_t index, const Settings& settings, const StageRecord& record,
                          const reference::State& before, const reference::State& after);

}  // namespace qcortex::host
