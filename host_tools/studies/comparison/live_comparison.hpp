#pragma once

#include "host_tools/model/live/track.hpp"
#include "host_tools/studies/comparison/verdict.hpp"

namespace qcortex::host {

/// Has the core and the float reference follow `source` side by side, and fills `report`.
Verdict compare_live(LiveSource& source, const OnlineSettings& settings, ReportFolder& report);

}  // namespace qcortex::host
