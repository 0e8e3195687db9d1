#pragma once

#include "host_tools/io/readers/signal_source.hpp"

namespace qcortex::host {

/// Where the recording, or one channel of it, stuck: runs of one value that are far longer than
/// its other runs. Square waves, spike trains and slow counts repeat themselves all the time, and
/// so keep their runs. Some rows always remain.
Stretches find_frozen(SignalSource& source);

}  // namespace qcortex::host
