#pragma once

#include <array>
#include <cstdint>
#include <optional>

#include "host_tools/model/trainer.hpp"
#include "host_tools/studies/paper/coefficients.hpp"
#include "host_tools/studies/paper/fields.hpp"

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
  std::uint32_t iterations;  ///< the paper's count, which `squares` multiplies
  std::uint32_t seed;
  Machine machine;  ///< its threads each take whole runs

  /// By when the fields have stopped changing.
  std::uint32_t converged_iterations(Objective objective) const;
};

struct Learned {
  Model model;
  Fields fields;
};

/// One objective in one arithmetic.
struct Runs {
  Learned protocol;   ///< after the paper's iterations
  Learned converged;  ///< the same run, continued
  Learned streamed;   ///< `learn`'s defaults
  Distribution all;   ///< of the converged coefficients, on `all_coefficients`
  Distribution small;
};

/// Everything that was learned in one arithmetic.
struct Findings {
  const char* name;
  bool floating;
  std::array<Runs, objective_count> runs = {};
  Learned weak = {};  ///< under the weak penalty
  Curve rprop = {};   ///< the whole objective against iterations

  Runs& of(Objective objective) { return runs[static_cast<int>(objective)]; }
  const Runs& of(Objective objective) const { return runs[static_cast<int>(objective)]; }
};

struct Replication {
  Protocol protocol;
  Eigen::Index patches;  ///< in the batch
  std::shared_ptr<const Whitening> whitening;
  std::array<Findings, 2> arithmetics{{{"q16", false}, {"float", true}}};
  Fields start = {};  ///< before learning
  Learned printed_squares = {};
  Curve steady_descent = {};  ///< like `rprop`, for gradient descent whose scale never grows
  Curve adaptive_descent = {};
};

Replication run_study(const Stimuli& stimuli, const Protocol& protocol);

}  // namespace qcortex::host::paper
