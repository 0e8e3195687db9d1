#pragma once

#include "host_tools/studies/paper/replication.hpp"
#include "host_tools/studies/report/table.hpp"

namespace qcortex::host::paper {

/// Where the study differs from the paper, or has to read it one way, and why.
Table departure_table(const Replication& study);

}  // namespace qcortex::host::paper
