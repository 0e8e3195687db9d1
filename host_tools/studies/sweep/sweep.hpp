#pragma once

#include <array>
#include <optional>
#include <string>
#include <vector>

#include "host_tools/studies/comparison/trial.hpp"
#include "host_tools/studies/sweep/cell_store.hpp"

namespace qcortex::host {

struct SweepPlan {
  int seeds = 2;         ///< for each point of the curves and of the search
  int fresh_seeds = 4;   ///< to confirm what the search found
  double target = 0.97;  ///< the least quality, where float is 1
};

/// One set of formats, over several seeds.
struct Point {
  bool meets() const { return margin >= 0; }

  Formats formats;
  Spread quality;
  double correlation;  ///< the mean of each run's largest
  double margin;       ///< how far the nearer of the two is within its limit
};

struct SearchStep {
  std::string action;
  Point point;
  bool kept;
};

struct Sweep {
  /// For each of `quantities`, from few bits to many, with the others as in the design.
  std::array<std::vector<Point>, quantities.size()> curves;
  double correlation_limit = 0;
  std::vector<SearchStep> search;
  /// The smallest joint formats, as they did on fresh seeds. None if the target is out of reach.
  std::optional<Point> smallest;
};

/// The runs behind the curves, which do not depend on each other.
std::vector<Design> curve_cells(const Design& design, const SweepPlan& plan);

Sweep run_sweep(const Design& design, const Experiment& experiment, const SweepPlan& plan,
                CellStore& store);

}  // namespace qcortex::host
