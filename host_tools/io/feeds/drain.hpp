#pragma once

#include <cstdint>
#include <functional>

#include "host_tools/io/feeds/feed.hpp"

namespace qcortex::host {

/// Hands the next `patches` of a feed to `take` in their order, a block at a time. Returns how
/// many: fewer only if the feed ends. What is left of the last pass is lost.
std::uint64_t drain(Feed& feed, std::uint64_t patches, const std::function<void(RowsView)>& take);

/// The same into one matrix.
Rows gather(Feed& feed, Eigen::Index count);

}  // namespace qcortex::host
