#pragma once

#include <array>
#include <optional>
#include <string>
#include <vector>

#include "host_tools/studies/comparison/judge.hpp"

namespace qcortex::host {

struct SweepPlan {
  int fresh_seeds() const { return 2 * seeds; }

  int seeds = 2;         ///< for each point of the curves and of the search
  double target = 0.97;  ///< the least quality, where float is 1
  double separation_margin = Margins().separation;
};

/// One set of formats, over several seeds.
struct SweepPoint {
  bool meets() const { return miss.empty(); }

  Formats formats;
  Spread quality;      ///< NaN if float is no sparser than chance
  double correlation;  ///< the mean of each run's largest
  std::optional<double> separation_loss;
  std::optional<double> amari;
  std::string miss;  ///< the first check that it fails, if any
};

struct SearchStep {
  std::string action;
  SweepPoint point;
};

struct Sweep {
  /// For each of `quantities`, from few bits to many, with the others as in the design.
  std::array<std::vector<SweepPoint>, quantities.size()> curves;
  std::vector<SearchStep> search;
  /// The smallest joint formats, as they did on fresh seeds. None if the target is out of reach.
  std::optional<SweepPoint> smallest;
};

/// The runs behind the curves do not depend on each other, so each can be a process of its own.
std::size_t count_curve_cells(const Design& design, const Experiment& experiment,
                              const SweepPlan& plan);
void run_curve_cell(std::size_t cell, const Design& design, const Experiment& experiment,
                    const SweepPlan& plan, const Learn& learn);

Sweep run_sweep(const Design& design, const Experiment& experiment, const SweepPlan& plan,
                const Learn& learn);

}  // namespace qcortex::host
