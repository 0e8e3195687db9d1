#pragma once

#include <optional>
#include <string>
#include <vector>

#include "host_tools/numerics/analysis/synthetic.hpp"
#include "host_tools/studies/comparison/separation.hpp"
#include "host_tools/studies/comparison/verdict.hpp"
#include "host_tools/support/jobs.hpp"

namespace qcortex::host {

/// What a design may lose against its reference.
struct Margins {
  double quality = 0.03;  ///< beyond the noise of the reference's seeds
  double separation = 2;  ///< in dB
};

struct JudgePlan {
  int seeds = 3;
  Margins margins = {};
  bool mixture = true;  ///< whether each design also learns a known mixture
};

/// Of one figure over seeds.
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
  Spread spread(double Run::*figure) const;
  bool passed() const { return none_failed(checks); }

  Design design;
  std::vector<Run> runs = {};
  std::optional<double> amari = {};
  std::optional<double> separation_loss = {};  ///< in dB
  std::vector<Check> checks = {};
};

/// What designs are held against.
struct Standard {
  /// A held-out loss on a scale where random filters are 0 and the reference is 1. NaN if that
  /// learned next to nothing, so that the scale would only magnify noise.
  double quality(double loss) const;
  Spread quality(const Trial& trial) const;
  /// Fills in the checks of `trial`.
  void judge(Trial& trial, const Margins& margins) const;
  /// False if the reference learned nothing that another design could lose.
  bool is_demanding() const;

  Trial reference;
  double chance = 0;                               ///< the loss of random filters
  std::optional<SeparationScale> separation = {};  ///< none for images
};

/// Learns with other formats, and holds them against float. `compare` and `sweep` both ask it.
class Judge {
 public:
  /// Runs start from the seed of `design`. `experiment` must outlive the judge.
  Judge(const Design& design, const Experiment& experiment, const JudgePlan& plan, Learn learn);

  /// A judged trial for each of `formats`. The first call runs float too. `also` share the threads.
  std::vector<Trial> try_formats(const std::vector<Formats>& formats, const std::string& label,
                                 Jobs also = {});

  /// The runs of `try_formats`, which do not depend on each other. The judge must outlive them.
  Jobs jobs_for(const std::vector<Formats>& formats);

  /// After the first `try_formats`.
  const Standard& standard() const { return standard_; }

 private:
  void add_jobs(Trial& trial, Jobs& jobs) const;

  Design design_;
  const Experiment& experiment_;
  JudgePlan plan_;
  Learn learn_;
  std::optional<Mixture> mixture_;
  Standard standard_;
  bool has_standard_ = false;
  Matrix sources_;  ///< float's, from a seed of their own
  std::vector<Run> halves_ = std::vector<Run>(4);
  std::vector<Trial> trials_;
};

}  // namespace qcortex::host
