#include "host_tools/studies/comparison/judge.hpp"

#include <fmt/core.h>

#include <cmath>

#include "host_tools/numerics/analysis/similarity.hpp"
#include "host_tools/numerics/analysis/sparseness.hpp"
#include "host_tools/numerics/analysis/statistics.hpp"

namespace qcortex::host {
namespace {

constexpr Eigen::Index mixture_samples = 50'000;

/// Three standard errors of the difference between two means over `seeds`.
double seed_noise(const Spread& spread, std::size_t seeds) {
  return 3 * spread.deviation * std::sqrt(2.0 / seeds);
}

Check check_sparseness(const Trial& trial, const Standard& standard, double margin) {
  if (std::isnan(standard.chance)) {
    return {"sparseness", Result::not_judged, "Name the data after the models to judge it."};
  }
  const Trial& reference = standard.reference;
  const Spread expected = standard.quality(reference);
  if (std::isnan(expected.mean)) {
    return {"sparseness", Result::not_judged,
            "The reference is about as sparse as random filters on this data."};
  }
  const double least = 1 - margin - seed_noise(expected, reference.runs.size());
  const double quality = standard.quality(trial).mean;
  return {"sparseness", result_of(quality >= least),
          fmt::format("Held-out quality is {:.3f} of the reference's, and must reach {:.3f}.",
                      quality, least)};
}

Check check_correlation(const Trial& trial, const Trial& reference) {
  constexpr double margin = 0.05;
  const Spread expected = reference.spread(&Run::correlation);
  const double most = expected.mean + margin + seed_noise(expected, reference.runs.size());
  const double found = trial.spread(&Run::correlation).mean;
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

Spread::Spread(const std::vector<double>& values) {
  const Eigen::Map<const Eigen::ArrayXd> all(values.data(), std::ssize(values));
  mean = all.mean();
  deviation = all.size() > 1 ? std::sqrt((all - mean).square().sum() / (all.size() - 1)) : 0;
  lowest = all.minCoeff();
  highest = all.maxCoeff();
}

Spread Trial::spread(double Run::*figure) const { return Spread(values_of(runs, figure)); }

double Standard::quality(double loss) const {
  const double best = reference.spread(&Run::loss).mean;
  return std::abs(chance - best) > 0.01 * chance ? host::quality(loss, chance, best) : NAN;
}

Spread Standard::quality(const Trial& trial) const {
  return Spread(values_of(trial.runs, [&](const Run& run) { return quality(run.loss); }));
}

void Standard::judge(Trial& trial, const Margins& margins) const {
  trial.checks = {check_sparseness(trial, *this, margins.quality),
                  check_correlation(trial, reference)};
  if (separation) {
    if (separation->steady_sources() > 0) {
      trial.separation_loss = separation->peer_decibels() - separation->decibels(trial.runs);
    }
    trial.checks.push_back(check_separation(trial, *separation, margins.separation));
  }
  if (trial.amari && reference.amari) {
    trial.checks.push_back(
        check_mixture(*trial.amari, *reference.amari, trial.design.settings.inputs));
  }
}

bool Standard::is_demanding() const {
  return !std::isnan(quality(chance)) || (separation && separation->steady_sources() > 0);
}

Judge::Judge(const Design& design, const Experiment& experiment, const JudgePlan& plan, Learn learn)
    : design_(design),
      experiment_(experiment),
      plan_(plan),
      learn_(std::move(learn)),
      standard_{.reference = {Design{with_q16_formats(design.settings), true}}} {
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

Jobs Judge::jobs_for(const std::vector<Formats>& formats) {
  Jobs jobs;
  if (!has_standard_) add_jobs(standard_.reference, jobs);
  if (!has_standard_ && experiment_.has_sources) {
    const Design& floating = standard_.reference.design;
    jobs.emplace_back([&] {
      sources_ = learn_(with_later_seed(floating, plan_.seeds), experiment_).model.weights;
    });
    for (int half = 0; half < std::ssize(halves_); ++half) {
      jobs.emplace_back([&, half] {
        halves_[half].model.weights =
            learn_from_half(with_later_seed(floating, half), experiment_, learn_);
      });
    }
  }
  trials_.assign(formats.size(), {design_});
  for (std::size_t i = 0; i < formats.size(); ++i) {
    trials_[i].design.settings.formats = formats[i];
    add_jobs(trials_[i], jobs);
  }
  return jobs;
}

std::vector<Trial> Judge::try_formats(const std::vector<Formats>& formats, const std::string& label,
                                      Jobs also) {
  std::ranges::move(jobs_for(formats), std::back_inserter(also));
  run_jobs(label, also, experiment_.machine.threads);
  if (!std::exchange(has_standard_, true)) {
    standard_.chance = chance_loss(experiment_.held_out);
    if (experiment_.has_sources)
      standard_.separation.emplace(sources_, standard_.reference.runs, halves_);
  }
  for (Trial& trial : trials_) standard_.judge(trial, plan_.margins);
  return std::move(trials_);
}

}  // namespace qcortex::host
