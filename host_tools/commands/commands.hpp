#pragma once

#include "host_tools/cli/command.hpp"

namespace qcortex::host {

Command demo_command();
Command whiten_command();
Command stream_command();
Command learn_command();
Command encode_command();
Command compare_command();
Command sweep_command();
Command golden_command();
Command paper_command();
Command export_command();

}  // namespace qcortex::host
