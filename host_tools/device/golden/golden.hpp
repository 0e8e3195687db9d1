#pragma once

#include <cstdint>
#include <string>

#include "host_tools/io/feeds/feed.hpp"
#include "qcortex/settings.hpp"

namespace qcortex::host {

/// Writes the test-bench files of docs/arithmetic.md for the first `windows` of `feed`, and
/// returns how many of those ended in an update.
std::uint64_t write_golden_vectors(const Settings& settings, Feed& feed, int windows, int kernel,
                                   const std::string& folder);

}  // namespace qcortex::host
