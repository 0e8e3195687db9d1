#pragma once

#include <cstdint>
#include <functional>
#include <utility>
#include <vector>

#include "host_tools/model/model.hpp"
#include "host_tools/model/trainer.hpp"

namespace qcortex::host {

/// What all the runs of a comparison or a sweep share.
struct Experiment {
  RowsView training;
  RowsView held_out;
  std::uint64_t patches;  ///< how many each run is given; 0 to go on until it has converged
  bool in_order = false;
  Machine machine = {};      ///< its threads each take whole runs
  bool has_sources = false;  ///< whether the data are a recording, whose sources can be separated
};

/// One design, learned from one seed.
struct Run {
  Model model;
  double loss = 0;         ///< held out
  double correlation = 0;  ///< the largest between two neurons
  /// Patches seen, and the held-out loss after them, from the start to the end.
  std::vector<std::pair<std::uint64_t, double>> curve = {};
};

/// `model` with its figures.
Run measure_run(Model model, const Experiment& experiment);

/// The seed of `design` sets the starting weights and the order of the patches.
Run learn(const Design& design, const Experiment& experiment, int curve_steps = 0);

/// `learn`, or something that gives the same weights. It is called from many threads.
using Learn = std::function<Run(const Design&, const Experiment&)>;

/// The weights that `learn` gives from other `rows`.
Matrix learn_weights(Design design, const Experiment& experiment, RowsView rows,
                     const Learn& learn);

/// `design` with the seed that comes `later` after its own.
inline Design with_later_seed(Design design, int later) {
  design.settings.seed += later;
  return design;
}

}  // namespace qcortex::host
