#pragma once

#include "host_tools/support/matrix.hpp"
#include "qcortex/learner.hpp"

namespace qcortex::host::reference {

/// Everything that the reference remembers. Matrices have a row for each neuron, unless noted.
struct State {
  /// The reference hears patches in blocks of this many, counted from the start of a window, so
  /// that its sums do not depend on how the stream was cut.
  static constexpr Eigen::Index block = 500;

  /// Before the first patch.
  State(const Settings& settings, const Matrix& starting_weights);
  /// The real values of a fixed-point learner between two windows, for lockstep.
  explicit State(const Learner& learner);

  /// Saves or loads. The state must have been made with the same `settings`.
  bool transfer(Archive& archive, const Settings& settings);

  Matrix weights;
  Matrix steps;
  Matrix last_signs;
  Matrix traces;
  Matrix lateral_weights;  ///< empty unless the objective is `squares`
  Matrix lateral_traces;
  Vector polarity;
  Vector gains;           ///< 1/2 for a mild neuron
  Matrix window_shape;    ///< the sums of the squares, cubes and fourth powers of sampled responses
  Matrix long_run_shape;  ///< the same over many windows
  Vector sampled;         ///< how many responses each row of those holds
  Matrix waiting;         ///< a row for each patch of the current block
  Vector first_patch;     ///< of the window
  bool moved = false;     ///< whether any patch of the window has strayed from the first
  Counters counters{};
  Schedule schedule;
};

}  // namespace qcortex::host::reference
