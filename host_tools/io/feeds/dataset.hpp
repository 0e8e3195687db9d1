#pragma once

#include <memory>
#include <string>
#include <vector>

#include "host_tools/io/feeds/open_feed.hpp"
#include "host_tools/support/matrix.hpp"

namespace qcortex::host {

/// White patches in memory, for studies that learn from one input many times.
struct Dataset {
  Rows train;  ///< present it with `feed_from_rows(view(train), seed, settings.in_order)`
  Rows held_out;
  std::shared_ptr<const Whitening> whitening;  ///< null if unknown
  std::vector<std::string> files;              ///< for `check_output`
};

/// Images give as many patches as are asked for. Signals give what they have, up to those counts,
/// with a fifth held out; a pipe is read until there are enough. Either part stays under 128 MB.
Dataset open_dataset(const FeedSettings& settings, Eigen::Index train = 40'000,
                     Eigen::Index held_out = 20'000);

}  // namespace qcortex::host
