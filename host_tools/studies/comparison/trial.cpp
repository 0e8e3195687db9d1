#include "host_tools/studies/comparison/trial.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <cmath>

#include "host_tools/numerics/analysis/similarity.hpp"

namespace qcortex::host {
namespace {

/// Three standard errors of the difference between two means over `seeds`.
double seed_noise(const Spread& spread, std::size_t seeds) {
  return 3 * spread.deviation * std::sqrt(2.0 / seeds);
}

double learn_mixture(Design design, const Experiment& experiment, const Mixture& mixture) {
  design.settings.neurons = design.settings.inputs;
  const RowsView rows = view(mixture.samples);
  const Experiment known{rows, RowsView(rows.data(), 1, rows.cols()), experiment.patches, false,
                         experiment.machine};
  return amari_index(learn(design, known).model.weights, mixture.unmixing);
}

Result result_of(bool passed) { return passed ? Result::passed : Result::failed; }

}  // namespace

Spread::Spread(const std::vector<double>& values) {
  const Eigen::Map<const Eigen::ArrayXd> all(values.data(), std::ssize(values));
  mean = all.mean();
  deviation = all.size() > 1 ? std::sqrt((all - mean).square().sum() / (all.size() - 1)) : 0;
  lowest = all.minCoeff();
  highest = all.maxCoeff();
}

Spread Trial::loss() const { return spread_of(runs, &Run::loss); }

Spread Trial::correlation() const { return spread_of(runs, &Run::correlation); }

Spread Trial::quality(const QualityScale& scale) const {
  return spread_of(runs, [&](const Run& run) { return scale(run.loss); });
}

void add_trial_jobs(Trial& trial, const Experiment& experiment, int seeds, int curve_steps,
                    const std::optional<Mixture>& mixture, Jobs& jobs) {
  trial.runs.resize(seeds);
  for (int seed = 0; seed < seeds; ++seed) {
    jobs.emplace_back([&, seed, curve_steps] {
      trial.runs[seed] = learn(with_later_seed(trial.design, seed), experiment, curve_steps);
    });
  }
  if (mixture) {
    jobs.emplace_back([&] { trial.amari = learn_mixture(trial.design, experiment, *mixture); });
  }
}

bool none_failed(const std::vector<Check>& checks) {
  return std::ranges::count(checks, Result::failed, &Check::result) == 0;
}

Check check_sparseness(const Trial& trial, const Trial& reference, const QualityScale& scale,
                       double tolerance) {
  if (!scale.meaningful()) {
    return {"sparseness", Result::not_judged,
            "The reference is about as sparse as random filters on this data."};
  }
  const double least = 1 - tolerance - seed_noise(reference.quality(scale), reference.runs.size());
  const double quality = trial.quality(scale).mean;
  return {"sparseness", result_of(quality >= least),
          fmt::format("Held-out quality is {:.3f} of the reference's, and must reach {:.3f}.",
                      quality, least)};
}

Check check_correlation(const Trial& trial, const Trial& reference) {
  const Spread expected = reference.correlation();
  const double most =
      expected.mean + correlation_tolerance + seed_noise(expected, reference.runs.size());
  const double found = trial.correlation().mean;
  return {"correlation", result_of(found <= most),
          fmt::format("The largest correlation between neurons is {:.4f} against {:.4f}, and may "
                      "reach {:.3f}.",
                      found, expected.mean, most)};
}

Check check_mixture(const Trial& trial, const Trial& reference) {
  if (!trial.amari || !reference.amari) return {"known mixture", Result::not_judged, "Not run."};
  // Above this some sources are still mixed, and which ones is a matter of chance.
  constexpr double separated = 0.025;
  if (*reference.amari > separated) {
    return {"known mixture", Result::not_judged,
            fmt::format("The Amari index is {:.4f}, but with these settings the reference does "
                        "not separate the sources either ({:.4f}).",
                        *trial.amari, *reference.amari)};
  }
  // With few sources the index is a mean of few terms, and varies more.
  const double most = 2 * *reference.amari + 0.005 + 0.04 / trial.design.settings.inputs;
  return {"known mixture", result_of(*trial.amari <= most),
          fmt::format("The Amari index is {:.4f} against {:.4f}, and may reach {:.4f}.",
                      *trial.amari, *reference.amari, most)};
}

}  // namespace qcortex::host
