#pragma once

#include <string_view>
#include <vector>

#include "host_tools/device/golden/watched_learner.hpp"

namespace qcortex::host {

/// One of the rule's rarer turns.
struct Branch {
  std::string_view name;
  bool reached;
};

/// All of them, for the window that `watched` has just learned. The other two are from before it.
std::vector<Branch> branches_taken(const WatchedLearner& watched, const Counters& counted,
                                   const Schedule& scheduled);

}  // namespace qcortex::host
