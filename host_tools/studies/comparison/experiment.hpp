#pragma once

#include <cstdint>
#include <vector>

#include "host_tools/model/model.hpp"
#include "host_tools/model/trainer.hpp"

namespace qcortex::host {

/// What all the runs of a comparison or a sweep share.
struct Experiment {
  RowsView training;
  RowsView held_out;
  std::uint64_t patches;  ///< how many each run is given
  bool in_order = false;
  Machine machine = {};  ///< its threads each take whole runs
};

/// One design, learned from one seed.
struct Run {
  Model model;
  double loss = 0;         ///< held out
  double correlation = 0;  ///< the largest between two neurons
  /// The held-out loss at even distances, from the first patch to the last.
  std::vector<double> curve = {};
};

/// The seed of `design` sets the starting weights and the order of the patches.
Run learn(const Design& design, const Experiment& experiment, int curve_steps = 0);

/// `design` with the seed that comes `later` after its own.
Design with_later_seed(Design design, int later);
/// The float reference for `design`.
Design in_float(const Design& design);

/// Puts held-out losses on a scale where random filters are 0 and float is 1.
struct QualityScale {
  double chance;
  double reference;

  double operator()(double loss) const;
  /// False if float itself learned next to nothing, so that the scale only magnifies noise.
  bool meaningful() const;
};

}  // namespace qcortex::host
