#pragma once

#include <cstdint>
#include <memory>
#include <string>

#include "host_tools/io/feeds/feed.hpp"

namespace qcortex::host {

/// The first `patches` of `source`, or all that it has, repeated in order without end.
std::unique_ptr<Feed> batch_feed(Feed& source, std::uint32_t patches);

/// Whether `identity` is that of such a feed.
bool is_batch(const std::string& identity);

}  // namespace qcortex::host
