#pragma once

#include "host_tools/io/readers/signal_source.hpp"

namespace qcortex::host {

/// For each channel, the variance of the error made in storing its values with a fixed number of
/// digits or bits, as judged from its first rows.
Vector rounding_noise(SignalSource& source);

}  // namespace qcortex::host
