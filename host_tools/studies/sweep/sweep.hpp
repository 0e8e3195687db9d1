#pragma once

#include <array>
#include <optional>
#include <string>
#include <vector>

#include "host_tools/studies/comparison/judge.hpp"
#include "host_tools/studies/comparison/study.hpp"

namespace qcortex::host {

struct SweepPlan {
  int fresh_seeds() const { return 2 * seeds; }
  JudgePlan judge(int count) const { return {count, {1 - target, separation_margin}}; }

  int seeds = 2;         ///< for each point of the curves and of the search
  double target = 0.97;  ///< the least quality, where float is 1
  double separation_margin = Margins().separation;
};

/// One set of formats, over several seeds.
struct SweepPoint : Trial {
  const Formats& formats() const { return design.settings.formats; }
  bool meets() const { return miss.empty(); }

  Spread quality;           ///< NaN if float is no sparser than chance
  std::string miss = {};    ///< the first check that it fails, if any
  std::string action = {};  ///< what the search did to get here
};

struct Sweep {
  /// For each of `quantities`, from few bits to many, with the others as in the design.
  std::array<std::vector<SweepPoint>, quantities.size()> curves;
  std::vector<SweepPoint> search;
  /// The smallest joint formats, as they did on fresh seeds. None if the target is out of reach.
  std::optional<SweepPoint> smallest;
};

/// The formats on the curves, each once, though several curves pass through the design's own.
std::vector<Formats> curve_formats(const Settings& settings);

Sweep run_sweep(const Design& design, const Experiment& experiment, const SweepPlan& plan,
                const Learn& learn);

void report_sweep(const Sweep& sweep, const SweepPlan& plan, const Study& study,
                  ReportFolder& report);

/// The word-length table and the conclusion, for a terminal.
std::string sweep_words(const Sweep& sweep, const SweepPlan& plan);

}  // namespace qcortex::host
