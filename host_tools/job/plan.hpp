#pragma once

#include <memory>

#include "host_tools/cli/command.hpp"
#include "host_tools/learning/model.hpp"
#include "host_tools/stream/feed.hpp"

namespace qcortex::host {

/// What one run of `learn` starts from. The model's bookmark says how far it goes.
struct Plan {
  std::unique_ptr<Feed> feed;  ///< at the next patch to learn
  Model start;
};

/// --patches, --batch, --iterations, --weights and --resume.
Options plan_options();

Plan read_plan(const Arguments& arguments);

}  // namespace qcortex::host
