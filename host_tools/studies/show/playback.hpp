#pragma once

#include <optional>

#include "host_tools/numerics/pca/whitening.hpp"
#include "host_tools/numerics/sources/scalp.hpp"
#include "host_tools/studies/report/page.hpp"
#include "host_tools/studies/show/record.hpp"

namespace qcortex::host {

/// Plays the learning. Fields are pictures, scalp maps or strips of channels, as far as `whitening`
/// and `scalp` allow, and otherwise the weights themselves.
void add_playback(Page& page, const LearningRecord& record, const Whitening* whitening,
                  const std::optional<Scalp>& scalp);

}  // namespace qcortex::host
