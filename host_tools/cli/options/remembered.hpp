#pragma once

#include <string>
#include "host_tools/cli/command.hpp"

namespace qcortex::host {

// The options that bear on what `learn` learns, and that neither the rule's settings nor the
// whitening hold. A model carries them as JSON, so that --resume need not repeat them.

/// Empty if none is given.
std::string options_to_remember(const Arguments& arguments);

/// `arguments` with those of `remembered` that it lacks. Those that say how to read the input apply
/// only to inputs with the same names, since another file may be laid out otherwise.
Arguments with_remembered(Arguments arguments, const std::string& remembered);

}  // namespace qcortex::host
