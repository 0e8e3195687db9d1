#pragma once

#include "host_tools/io/readers/signal_source.hpp"

namespace qcortex::host {

/// For each channel, the variance of the error made in storing its values with a fixed number of
/// digits or bits, as judged from the first `count` rows. Fewer can only overstate it.
Vector rounding_noise(SignalSource& source, Eigen::Index count = 2048);

}  // namespace qcortex::host
