#pragma once

#include "host_tools/paper/study.hpp"
#include "host_tools/report/table.hpp"

namespace qcortex::host::paper {

/// Where the study differs from the paper, or has to read it one way, and why.
Table departure_table(const Study& study);

}  // namespace qcortex::host::paper
