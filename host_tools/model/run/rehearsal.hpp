#pragma once

#include <optional>

#include "host_tools/io/feeds/feed.hpp"
#include "host_tools/model/trainer.hpp"

namespace qcortex::host {

/// Tries whether a recording needs no more annealing than `settings` give it. It does not if two
/// runs, from different starts and on different orders of the rows, find the same sources.
///
/// Gives the run of the settings' own seed as it stands after annealing, or nothing if they
/// disagree. The feed is at its start before and after.
std::optional<Model> rehearse(Feed& feed, const Settings& settings, Machine machine);

}  // namespace qcortex::host
