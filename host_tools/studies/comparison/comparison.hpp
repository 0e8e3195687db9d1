#pragma once

// The three comparisons: of a design with float, of two saved models, and of the live rule.

#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "host_tools/model/live/track.hpp"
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

inline constexpr std::string_view comparison_title = "Fixed point against float";
void report_comparison(const Comparison& comparison, const Study& study, ReportFolder& report);

struct SavedModel {
  std::string path;
  Model model;
};

/// Judges `subject` against `reference`, and fills `report`. Sparseness needs `data`, which is
/// white as the reference's inputs are. Without it, the fields themselves must match.
Verdict compare_models(const SavedModel& subject, const SavedModel& reference,
                       const std::optional<Dataset>& data, double tolerance, ReportFolder& report);

/// Has the core and the float reference follow `source` side by side, and fills `report`.
Verdict compare_live(LiveSource& source, const OnlineSettings& settings, ReportFolder& report);

}  // namespace qcortex::host
