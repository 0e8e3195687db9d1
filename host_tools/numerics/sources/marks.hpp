#pragma once

#include <optional>
#include <string>
#include <vector>

#include "host_tools/numerics/analysis/sparseness.hpp"
#include "host_tools/numerics/sources/beats.hpp"
#include "host_tools/numerics/sources/scalp.hpp"
#include "host_tools/numerics/sources/spectrum.hpp"

namespace qcortex::host {

/// Sources whose rate is unknown are measured as if it were this, as is common for EEG and ECG.
inline constexpr double assumed_rate = 250;

/// What describes the sources of a recording. Each member has an entry for each source.
struct SourceMeasures : Cumulants {
  std::optional<double> rate;
  Spectra spectra;
  std::vector<Beats> beats;
};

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
