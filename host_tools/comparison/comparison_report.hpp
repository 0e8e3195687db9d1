#pragma once

#include "host_tools/comparison/comparison.hpp"
#include "host_tools/comparison/study.hpp"
#include "host_tools/report/report_folder.hpp"

namespace qcortex::host {

ReportFolder comparison_report(const Comparison& comparison, const Study& study);

}  // namespace qcortex::host
