#pragma once

#include "host_tools/studies/comparison/comparison.hpp"
#include "host_tools/studies/comparison/study.hpp"
#include "host_tools/studies/report/report_folder.hpp"

namespace qcortex::host {

ReportFolder comparison_report(const Comparison& comparison, const Study& study);

}  // namespace qcortex::host
