#pragma once

#include "host_tools/model/model.hpp"
#include "host_tools/model/rule_choices.hpp"

// Streams and starts for test benches, which need no data.

namespace qcortex::host {

/// White mixtures of sparse sources, as many as fill `windows`.
Rows sparse_noise(const Settings& settings, int windows);

/// The corner set takes every branch of the rule that the formats allow, in this many windows.
inline constexpr int corner_windows = 128;

/// Fills in what `choices` leave open with settings under which the rule meets its corners soon.
RuleChoices corner_choices(RuleChoices choices);
/// Long weights that nearly coincide, and a full trace.
Model corner_start(const Design& design);
Rows corner_stream(const Settings& settings, int windows);

}  // namespace qcortex::host
