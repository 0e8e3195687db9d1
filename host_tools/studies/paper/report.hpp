#pragma once

#include <string>
#include <vector>

#include "host_tools/studies/paper/replication.hpp"

namespace qcortex::host::paper {

/// A claim of the paper, reduced to one figure that must lie in a range.
struct Claim {
  const char* source;  ///< where the paper makes it
  std::string statement;
  std::string measure;  ///< what the figure is
  double least;         ///< either end may be infinite
  double most;
  double q16;
  double floating = q16;

  /// In both arithmetics. A figure that could not be measured does not hold.
  bool holds() const {
    return q16 >= least && q16 <= most && floating >= least && floating <= most;
  }
  const char* verdict() const { return holds() ? "holds" : "does not hold on this data"; }
};

std::vector<Claim> judge_claims(const Replication& study);

/// How many hold, as a sentence.
std::string tally(const std::vector<Claim>& claims);

Table claim_table(const std::vector<Claim>& claims);

/// The paper's five figures with their companions, on the page and each as a file.
void show_figures(const Replication& study, ReportFolder& report);

/// Refuses before any work is done if a model would replace one of the report's inputs.
void prepare_folder(const ReportFolder& report);

/// Fills `report`, and saves the models. `inputs` are as the user named them, or none for the
/// built-in photographs.
void report_replication(const Replication& study, const std::vector<Claim>& claims,
                        const std::vector<std::string>& inputs, ReportFolder& report);

}  // namespace qcortex::host::paper
