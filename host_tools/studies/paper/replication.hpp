#pragma once

#include <algorithm>
#include <array>
#include <cstdint>

#include "host_tools/io/feeds/dataset.hpp"
#include "host_tools/model/trainer.hpp"
#include "host_tools/studies/paper/coefficients.hpp"
#include "host_tools/studies/report/fields.hpp"

namespace qcortex::host::paper {

/// In the paper's order.
inline constexpr std::array objectives{Objective::skewness, Objective::kurtosis,
                                       Objective::abs,      Objective::exp,
                                       Objective::cauchy,   Objective::squares};

/// The objective on which optimisers and strengths of the penalty are compared.
inline constexpr Objective probe_objective = Objective::cauchy;
/// The weak penalty is this many times weaker than the default.
inline constexpr int weakening = 30;

struct Protocol {
  Eigen::Index patches;      ///< in the batch
  std::uint32_t iterations;  ///< the paper's count, which `squares` multiplies
  std::uint32_t seed;
  Machine machine;  ///< its threads each take whole runs

  /// By when the fields have stopped changing.
  std::uint32_t converged_iterations(Objective objective) const;
};

/// A model, and what it has learned.
struct Learned {
  const char* objective() const { return definition(model.design.settings.objective).name; }
  const char* arithmetic() const { return model.design.floating ? "float" : "q16"; }

  const char* run = "";  ///< as the table of runs names it
  Model model;
  ImageFields fields;
  Png sheet;               ///< of the basis functions
  double loss = 0;         ///< held out
  double sd = 0;           ///< of the responses, averaged over neurons
  double correlation = 0;  ///< the largest between two neurons
  double r_squared = 0;    ///< the median of the fits
  double radius = 0;   ///< the median RMS distance of a field's energy from its centre, in pixels
  double overfit = 0;  ///< mean kurtosis on the batch, over that on held-out patches
  double dark_lines = 0;  ///< the share of fields that are dark lines on a bright ground
};

/// One objective in one arithmetic.
struct Runs {
  Objective objective() const { return converged.model.design.settings.objective; }

  Learned protocol;   ///< after the paper's iterations
  Learned converged;  ///< the same run, continued
  Learned streamed;   ///< `learn`'s defaults
  Distribution all;   ///< of the converged coefficients, on `all_coefficients`
  Distribution small;
};

/// Everything that was learned in one arithmetic.
struct Findings {
  const Runs& of(Objective objective) const {
    return runs[std::ranges::find(objectives, objective) - objectives.begin()];
  }

  const char* name;
  bool floating;
  std::array<Runs, objectives.size()> runs = {};
  Learned weak = {};  ///< under the weak penalty
  Curve rprop = {};   ///< the whole objective against iterations
};

struct Replication {
  Protocol protocol;
  std::shared_ptr<const Whitening> whitening;
  std::array<Findings, 2> arithmetics{{{"q16", false}, {"float", true}}};
  Learned start = {};  ///< before learning
  Learned printed_squares = {};
  Curve steady_descent = {};  ///< like `rprop`, for gradient descent whose scale never grows
  Curve adaptive_descent = {};
};

/// The batch is the start of the training patches. The streaming rule gets them all.
Replication run_study(const Dataset& data, const Protocol& protocol);

}  // namespace qcortex::host::paper
