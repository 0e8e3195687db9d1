#pragma once

#include "host_tools/cli/command.hpp"
#include "host_tools/learning/design.hpp"
#include "host_tools/learning/trainer.hpp"

namespace qcortex::host {

/// --precision, --bits, --rounding, --objective, --decorrelation, --neurons and the rule's
/// constants. It also reads --seed, which the options of the stream define.
Options design_options();

/// Refuses a design that the core cannot run, naming the cause.
Design read_design(const Arguments& arguments, int inputs);

/// Refuses options that contradict `saved`, the design of a model that is to go on learning.
void require_same_design(const Arguments& arguments, const Design& saved);

/// --kernel. It also reads --threads.
Options machine_options();
Machine read_machine(const Arguments& arguments);

}  // namespace qcortex::host
