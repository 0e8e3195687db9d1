#include "host_tools/studies/comparison/judge.hpp"

#include <fmt/core.h>

#include <cmath>

#include "host_tools/numerics/analysis/similarity.hpp"
#include "host_tools/numerics/analysis/sparseness.hpp"

namespace qcortex::host {
namespace {

constexpr Eigen::Index mixture_samples = 50'000;

/// Three standard errors of the difference between two means over `seeds`.
double seed_noise(const Spread& spread, std::size_t seeds) {
  return 3 * spread.deviation * std::sqrt(2.0 / seeds);
}

Check check_sparseness(const Trial& trial, const Standard& standard, double margin) {
  if (std::isnan(standard.scale.reference)) {
    return {"sparseness", Result::not_judged, "Name the data after the models to judge it."};
  }
  if (!standard.scale.meaningful()) {
    return {"sparseness", Result::not_judged,
            "The reference is about as sparse as random filters on this data."};
  }
  const Trial& reference = standard.reference;
  const double least =
      1 - margin - seed_noise(reference.quality(standard.scale), reference.runs.size());
  const double quality = trial.quality(standard.scale).mean;
  return {"sparseness", result_of(quality >= least),
          fmt::format("Held-out quality is {:.3f} of the reference's, and must reach {:.3f}.",
                      quality, least)};
}

Check check_correlation(const Trial& trial, const Trial& reference) {
  constexpr double margin = 0.05;
  const Spread expected = reference.correlation();
  const double most = expected.mean + margin + seed_noise(expected, reference.runs.size());
  const double found = trial.correlation().mean;
  return {"correlation", result_of(found <= most),
          fmt::format("The largest correlation between neurons is {:.4f} against {:.4f}, and may "
                      "reach {:.3f}.",
                      found, expected.mean, most)};
}

Check check_separation(const Trial& trial, const SeparationScale& scale, double margin) {
  if (!trial.separation_loss) {
    return {"separation", Result::not_judged,
            "Float finds other sources in half of the data, so the data determine none."};
  }
  const double expected = scale.peer_decibels();
  return {"separation", result_of(*trial.separation_loss <= margin),
          fmt::format(
              "Of {} sources, the estimated separation is {:.1f} dB against float's {:.1f}, and "
              "may lose {} dB.",
              scale.steady_sources(), expected - *trial.separation_loss, expected, margin)};
}

Check check_mixture(double amari, double reference, int sources) {
  // Above this some sources are still mixed, and which ones is a matter of chance.
  constexpr double separated = 0.025;
  if (reference > separated) {
    return {"known mixture", Result::not_judged,
            fmt::format("The Amari index is {:.4f}, but with these settings the reference does "
                        "not separate the sources either ({:.4f}).",
                        amari, reference)};
  }
  // With few sources the index is a mean of few terms, and varies more.
  const double most = 2 * reference + 0.005 + 0.04 / sources;
  return {"known mixture", result_of(amari <= most),
          fmt::format("The Amari index is {:.4f} against {:.4f}, and may reach {:.4f}.", amari,
                      reference, most)};
}

}  // namespace

void Standard::judge(Trial& trial, const Margins& margins) const {
  trial.checks = {check_sparseness(trial, *this, margins.quality),
                  check_correlation(trial, reference)};
  if (separation) {
    if (separation->steady_sources() > 0) {
      trial.separation_loss = separation->peer_decibels() - separation->decibels(trial.weights());
    }
    trial.checks.push_back(check_separation(trial, *separation, margins.separation));
  }
  if (trial.amari && reference.amari) {
    trial.checks.push_back(
        check_mixture(*trial.amari, *reference.amari, trial.design.settings.inputs));
  }
}

bool Standard::is_demanding() const {
  return scale.meaningful() || (separation && separation->steady_sources() > 0);
}

Judge::Judge(const Design& design, const Experiment& experiment, const JudgePlan& plan, Learn learn)
    : design_(design),
      experiment_(experiment),
      plan_(plan),
      learn_(std::move(learn)),
      standard_{{in_float(design)}} {
  if (plan.mixture) {
    mixture_ = laplace_mixture(design.settings.inputs, mixture_samples, design.settings.seed);
  }
}

void Judge::add_jobs(Trial& trial, Jobs& jobs) const {
  trial.runs.resize(plan_.seeds);
  for (int seed = 0; seed < plan_.seeds; ++seed) {
    jobs.emplace_back([this, &trial, seed] {
      trial.runs[seed] = learn_(with_later_seed(trial.design, seed), experiment_);
    });
  }
  if (!mixture_) return;
  jobs.emplace_back([this, &trial] {
    Design square = trial.design;
    square.settings.neurons = square.settings.inputs;
    trial.amari = amari_index(learn_weights(square, experiment_, view(mixture_->samples), learn_),
                              mixture_->unmixing);
  });
}

Jobs Judge::jobs_for(const std::vector<Formats>& formats, std::vector<Trial>& trials) {
  Jobs jobs;
  if (!has_standard_) add_jobs(standard_.reference, jobs);
  if (!has_standard_ && experiment_.has_sources) {
    const Design& floating = standard_.reference.design;
    jobs.emplace_back([this, &floating] {
      sources_ = learn_(with_later_seed(floating, plan_.seeds), experiment_).model.weights;
    });
    add_half_jobs(floating, experiment_, learn_, halves_, jobs);
  }
  trials.assign(formats.size(), {design_});
  for (std::size_t i = 0; i < formats.size(); ++i) {
    trials[i].design.settings.formats = formats[i];
    add_jobs(trials[i], jobs);
  }
  return jobs;
}

std::vector<Trial> Judge::try_formats(const std::vector<Formats>& formats, const std::string& label,
                                      Jobs also) {
  std::vector<Trial> trials;
  std::ranges::move(jobs_for(formats, trials), std::back_inserter(also));
  run_jobs(label, also, experiment_.machine.threads);
  if (!std::exchange(has_standard_, true)) {
    const Trial& reference = standard_.reference;
    standard_.scale = {chance_loss(experiment_.held_out), reference.loss().mean};
    if (experiment_.has_sources) {
      standard_.separation.emplace(sources_, reference.weights(), halves_);
    }
  }
  for (Trial& trial : trials) standard_.judge(trial, plan_.margins);
  return trials;
}

}  // namespace qcortex::host
