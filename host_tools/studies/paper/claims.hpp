#pragma once

#include <string>
#include <vector>

#include "host_tools/studies/paper/replication.hpp"
#include "host_tools/studies/report/table.hpp"

namespace qcortex::host::paper {

/// A claim of the paper, reduced to one figure that must lie in a range.
struct Claim {
  const char* source;  ///< where the paper makes it
  std::string statement;
  std::string measure;  ///< what the figure is
  double least;         ///< either end may be infinite
  double most;
  std::array<double, 2> figures;  ///< in the order of `Replication::arithmetics`

  /// In both arithmetics. A figure that could not be measured does not hold.
  bool holds() const;
  const char* verdict() const { return holds() ? "holds" : "does not hold on this data"; }
};

std::vector<Claim> judge_claims(const Replication& study);

/// How many hold, as a sentence.
std::string tally(const std::vector<Claim>& claims);

Table claim_table(const std::vector<Claim>& claims);

}  // namespace qcortex::host::paper
