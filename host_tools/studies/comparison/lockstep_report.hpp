#pragma once

#include <string_view>
#include <vector>

#include "host_tools/studies/comparison/comparison.hpp"
#include "host_tools/studies/report/report_folder.hpp"

namespace qcortex::host {

/// The stages whose error is too often more than their formats account for.
std::vector<std::string_view> faulty_stages(const Lockstep& lockstep);

/// `weights` come from the same stream on the engine that `learn` uses, which cannot be watched.
Check check_lockstep(const Lockstep& lockstep, const Matrix& weights);

/// The error of each stage, and the agreement of signs.
void report_lockstep(const Lockstep& lockstep, ReportFolder& report);

/// Each signal's histogram against its format, and the proposed formats.
void report_ranges(const Comparison& comparison, ReportFolder& report);

}  // namespace qcortex::host
