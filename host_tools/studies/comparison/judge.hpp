#pragma once

#include <optional>
#include <string>
#include <vector>

#include "host_tools/numerics/analysis/synthetic.hpp"
#include "host_tools/studies/comparison/separation.hpp"
#include "host_tools/studies/comparison/trial.hpp"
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

/// What designs are held against.
struct Standard {
  /// Fills in the checks of `trial`.
  void judge(Trial& trial, const Margins& margins) const;
  /// False if the reference learned nothing that another design could lose.
  bool is_demanding() const;

  Trial reference;
  QualityScale scale = {};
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

  /// The runs of `try_formats`, which do not depend on each other. They fill `trials`.
  Jobs jobs_for(const std::vector<Formats>& formats, std::vector<Trial>& trials);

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
  std::vector<Matrix> halves_;
};

}  // namespace qcortex::host
