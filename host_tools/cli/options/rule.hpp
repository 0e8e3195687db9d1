#pragma once

#include "host_tools/cli/command.hpp"
#include "host_tools/model/encoding/encoder.hpp"
#include "host_tools/model/rule_choices.hpp"
#include "host_tools/model/trainer.hpp"

namespace qcortex::host {

/// --precision, --bits, --rounding, --objective, --decorrelation, --neurons and the rule's
/// constants.
Options design_options();
/// It also reads --seed and --batch, which other groups define.
RuleChoices read_rule_choices(const Arguments& arguments);

/// --kernel. It also reads --threads.
Options machine_options();
Machine read_machine(const Arguments& arguments);

/// --without, --only and --threshold.
Options selection_options();
Selection read_selection(const Arguments& arguments, int neurons);

}  // namespace qcortex::host
