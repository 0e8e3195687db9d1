#pragma once

#include "host_tools/cli/command.hpp"

namespace qcortex::host {

[[gnu::weak]] Command demo_command();
[[gnu::weak]] Command whiten_command();
[[gnu::weak]] Command stream_command();
[[gnu::weak]] Command learn_command();
[[gnu::weak]] Command encode_command();
[[gnu::weak]] Command compare_command();
[[gnu::weak]] Command sweep_command();
[[gnu::weak]] Command golden_command();
[[gnu::weak]] Command paper_command();
[[gnu::weak]] Command export_command();

}  // namespace qcortex::host
