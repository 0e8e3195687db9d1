#pragma once

#include <string>

#include "host_tools/studies/comparison/study.hpp"
#include "host_tools/studies/sweep/sweep.hpp"

namespace qcortex::host {

ReportFolder sweep_report(const Sweep& sweep, const SweepPlan& plan, const Study& study);

/// The word-length table and the conclusion, for a terminal.
std::string sweep_words(const Sweep& sweep, const SweepPlan& plan);

}  // namespace qcortex::host
