#pragma once

#include <cstdint>
#include <string>
#include <vector>

#include "host_tools/device/golden/branches.hpp"
#include "host_tools/device/golden/parameters.hpp"

namespace qcortex::host {

struct GoldenSet {
  std::uint64_t updates;
  std::vector<Branch> branches;
};

/// Refuses vectors too large to build.
void require_room_for_vectors(const Settings& settings, int windows);

/// Writes the test-bench files of docs/golden.md, for `windows` of `feed` from `start` on. The
/// first of them is the rest of the window in which `start` stopped.
GoldenSet write_golden_vectors(const Model& start, Feed& feed, int windows, int kernel,
                               const std::string& folder, Parameters more = {});

}  // namespace qcortex::host
