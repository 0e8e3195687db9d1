#pragma once

#include "host_tools/model/rule_choices.hpp"

namespace qcortex::host {

struct Whitening;

/// `make_design` for data under this `whitening`, which is null if unknown. A shuffled recording
/// gets defaults of its own.
Design design_for(const RuleChoices& choices, int inputs, std::uint64_t rows,
                  const Whitening* whitening);

}  // namespace qcortex::host
