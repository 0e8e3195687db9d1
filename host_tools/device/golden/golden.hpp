#pragma once

#include <cstdint>
#include <string>
#include <string_view>
#include <utility>
#include <vector>

#include "host_tools/model/rule_choices.hpp"
#include "host_tools/model/run/plan.hpp"

namespace qcortex::host {

using Parameters = std::vector<std::pair<std::string, std::int64_t>>;

/// Writes what is fixed in hardware: the drive tables, and the settings, with `more` after them, as
/// Verilog and as JSON.
void write_parameters(const Settings& settings, const Parameters& more, const std::string& folder);

/// One of the rule's rarer turns.
struct Branch {
  std::string_view name;
  bool reached;
};

struct GoldenSet {
  std::uint64_t updates;
  std::vector<Branch> branches;
};

/// Refuses vectors too large to build.
void require_room_for_vectors(const Settings& settings, int windows);

/// What a set of golden vectors starts from, and hears. The first of its `windows` is the rest of
/// the one in which the start stopped.
struct VectorPlan : Plan {
  int windows = 0;
  Rows rows = {};  ///< of a built-in stream
};

/// Writes the test-bench files of docs/golden.md.
GoldenSet write_golden_vectors(const VectorPlan& bench, int kernel, const std::string& folder,
                               Parameters more = {});

// Streams and starts for test benches, which need no data.

/// White mixtures of sparse sources, as many as fill `windows`.
Rows sparse_noise(const Settings& settings, int windows);

/// The corner set takes every branch of the rule that the formats allow, in this many windows.
inline constexpr int corner_windows = 128;

/// Fills in what `choices` leave open with settings under which the rule meets its corners soon.
RuleChoices corner_choices(RuleChoices choices);
/// Long weights that nearly coincide, and a full trace.
Model corner_start(const Design& design);
Rows corner_stream(const Settings& settings, int windows);

}  // namespace qcortex::host
