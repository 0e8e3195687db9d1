#pragma once

#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "host_tools/studies/comparison/lockstep.hpp"
#include "host_tools/studies/comparison/verdict.hpp"

namespace qcortex::host {

struct ComparisonPlan {
  int seeds = 3;
  int lockstep_windows = 48;
  int curve_steps = 12;
  bool mixture = true;
  bool try_proposal = true;  ///< whether to learn with the proposed formats
  double tolerance = 0.03;   ///< the quality that fixed point may lose
};

/// A run with some formats changed, to see what they are responsible for.
struct Probe {
  std::string change;
  Trial trial;
  bool passed = false;
};

/// Fixed point against float.
struct Comparison {
  Trial fixed;
  Trial floating;
  QualityScale scale{};
  Lockstep lockstep{};
  Formats proposal{};
  std::vector<Probe> probes{};
  /// The quantities whose formats are at fault, or the stages whose arithmetic is.
  std::vector<std::string_view> causes{};
  Verdict verdict{};
};

/// Runs all three comparisons. If one fails, it runs more to find the cause.
Comparison compare(const Design& design, const Experiment& experiment,
                   const ComparisonPlan& plan = {});

}  // namespace qcortex::host
