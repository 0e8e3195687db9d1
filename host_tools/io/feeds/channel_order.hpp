#pragma once

#include <memory>
#include <string>
#include <vector>

#include "host_tools/io/readers/signal_source.hpp"

namespace qcortex::host {

/// `source` with its columns in the order of `names`, if it has just those names. Other names go
/// by position, but one that stands in the wrong place is refused unless the columns were `chosen`.
std::unique_ptr<SignalSource> in_order_of(const std::vector<std::string>& names,
                                          std::unique_ptr<SignalSource> source, bool chosen);

}  // namespace qcortex::host
