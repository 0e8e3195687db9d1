#pragma once

#include "host_tools/studies/comparison/comparison.hpp"
#include "host_tools/studies/report/report_folder.hpp"

namespace qcortex::host {

/// The error of each stage, and the agreement of signs.
void report_lockstep(const Lockstep& lockstep, ReportFolder& report);

/// Each signal's histogram against its format, and the proposed formats.
void report_ranges(const Comparison& comparison, ReportFolder& report);

}  // namespace qcortex::host
