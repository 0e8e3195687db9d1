#pragma once

#include <string>
#include <string_view>
#include <vector>

#include "host_tools/studies/comparison/judge.hpp"
#include "host_tools/studies/comparison/lockstep.hpp"
#include "host_tools/studies/comparison/study.hpp"

namespace qcortex::host {

struct ComparisonPlan {
  JudgePlan judge = {};
  int lockstep_windows = 48;
  int curve_steps = 12;
  bool try_proposal = true;  ///< whether to learn with the proposed formats
};

/// A trial with some formats changed, to see what they are responsible for.
struct Variant {
  std::string change;
  Trial trial;
};

/// Fixed point against float.
struct Comparison {
  Trial fixed{};
  Standard floating{};
  Lockstep lockstep{};
  Formats proposal{};
  std::vector<Variant> variants{};
  /// The quantities whose formats are at fault, or the stages whose arithmetic is.
  std::vector<std::string_view> causes{};
  Verdict verdict{};
};

/// Runs lockstep and the judge. If a check fails, it runs more to find the cause.
Comparison compare(const Design& design, const Experiment& experiment,
                   const ComparisonPlan& plan = {});

ReportFolder comparison_report(const Comparison& comparison, const Study& study);

}  // namespace qcortex::host
