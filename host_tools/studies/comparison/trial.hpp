#pragma once

#include <algorithm>
#include <optional>
#include <string>
#include <vector>

#include "host_tools/numerics/analysis/synthetic.hpp"
#include "host_tools/studies/comparison/experiment.hpp"
#include "host_tools/support/jobs.hpp"

namespace qcortex::host {

/// How much more a design's neurons may correlate than those of float.
inline constexpr double correlation_tolerance = 0.05;

struct Spread {
  explicit Spread(const std::vector<double>& values);

  double mean;
  double deviation;  ///< 0 for a single value
  double lowest;
  double highest;
};

template <class Items, class Measure>
Spread spread_of(const Items& items, Measure measure) {
  std::vector<double> values(items.size());
  std::ranges::transform(items, values.begin(), measure);
  return Spread(values);
}

/// All that one design learned: from the data with each seed, and from the known mixture.
struct Trial {
  Design design;
  std::vector<Run> runs = {};
  std::optional<double> amari = {};

  Spread loss() const;
  Spread correlation() const;
  Spread quality(const QualityScale& scale) const;
};

/// Adds the jobs that fill `trial`. Everything that is passed must outlive them.
void add_trial_jobs(Trial& trial, const Experiment& experiment, int seeds, int curve_steps,
                    const std::optional<Mixture>& mixture, Jobs& jobs);

enum class Result { passed, failed, not_judged };

struct Check {
  std::string name;
  Result result;
  std::string finding;
};

bool none_failed(const std::vector<Check>& checks);

/// `tolerance` is the quality that `trial` may lose, beyond the noise of the reference's seeds.
Check check_sparseness(const Trial& trial, const Trial& reference, const QualityScale& scale,
                       double tolerance);
Check check_correlation(const Trial& trial, const Trial& reference);
Check check_mixture(const Trial& trial, const Trial& reference);

}  // namespace qcortex::host
