#pragma once

#include <memory>
#include <string>

#include "host_tools/io/readers/signal_source.hpp"

namespace qcortex::host {

/// A regular file of float32 rows with no header. A remainder that is not a whole row is reported.
std::unique_ptr<SignalSource> open_bare_rows(const std::string& path, int columns);

}  // namespace qcortex::host
