#pragma once

#include <optional>
#include <string>
#include <vector>

#include "host_tools/numerics/sources/measures.hpp"
#include "host_tools/numerics/sources/scalp.hpp"

namespace qcortex::host {

/// What a source is likely to be.
struct SourceMark {
  std::string name;  ///< "blinks", "heartbeat" or "mains hum"
  std::string reason;
};

/// "72 a minute", for an interval of `Beats`.
std::string pace_in_words(double interval, const SourceMeasures& measures);

/// `pattern` is the source's part in each channel. `channels` has a name for each.
std::optional<SourceMark> mark_source(Eigen::Index source, const SourceMeasures& measures,
                                      const Vector& pattern,
                                      const std::vector<std::string>& channels,
                                      const std::optional<Scalp>& scalp);

}  // namespace qcortex::host
