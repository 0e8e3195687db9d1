#pragma once

#include <nlohmann/json_fwd.hpp>

#include "host_tools/cli/command.hpp"
#include "host_tools/device/golden/golden.hpp"
#include "host_tools/model/run/plan.hpp"

namespace qcortex::host {

/// What a set of golden vectors starts from, and hears.
struct VectorPlan : Plan {
  int windows = 0;
  Rows rows = {};  ///< of a built-in stream
};

/// --windows, --corners, --weights and --resume, and the options of the rule and of the input.
Options vector_options();

/// An INPUT that is a model stands for --resume. With no other, the stream is a built-in one.
VectorPlan read_vector_plan(const Arguments& arguments);

/// Adds to `figures`, and returns the same in words.
std::string describe_vectors(const VectorPlan& plan, const GoldenSet& set,
                             nlohmann::ordered_json& figures);

}  // namespace qcortex::host
