#pragma once

#include <algorithm>
#include <optional>
#include <vector>

#include "host_tools/studies/comparison/check.hpp"
#include "host_tools/studies/comparison/experiment.hpp"

namespace qcortex::host {

struct Spread {
  explicit Spread(const std::vector<double>& values);

  double mean;
  double deviation;  ///< 0 for a single value
  double lowest;
  double highest;
};

/// All that one design learned, from the data with each seed and from the known mixture, and how
/// that was judged.
struct Trial {
  Spread loss() const;
  Spread correlation() const;
  /// NaN where the scale has no meaning.
  Spread quality(const QualityScale& scale) const;
  std::vector<Matrix> weights() const;
  bool passed() const { return none_failed(checks); }

  Design design;
  std::vector<Run> runs = {};
  std::optional<double> amari = {};
  std::optional<double> separation_loss = {};  ///< in dB
  std::vector<Check> checks = {};
};

}  // namespace qcortex::host
