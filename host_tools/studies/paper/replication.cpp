#include "host_tools/studies/paper/replication.hpp"

#include <algorithm>
#include <cmath>

#include "host_tools/model/batch.hpp"
#include "host_tools/model/training.hpp"
#include "host_tools/numerics/reference/descent.hpp"
#include "host_tools/numerics/reference/objectives.hpp"
#include "host_tools/numerics/reference/rule.hpp"
#include "host_tools/support/jobs.hpp"

namespace qcortex::host::paper {
namespace {

/// The runs of a study. They share nothing that changes, so any may overlap.
class Runner {
 public:
  Runner(const Stimuli& stimuli, const Protocol& protocol)
      : stimuli_(stimuli),
        protocol_(protocol),
        batch_(stimuli.batch.cast<double>()),
        start_(starting_model({batch_settings(probe_objective)}).weights) {}

  Fields start() const { return measure_fields(start_, stimuli_); }

  void learn_from_batch(Objective objective, Findings& findings) const {
    Training training = batch_course(batch_settings(objective), findings);
    Runs& runs = findings.of(objective);
    if (objective == probe_objective) {
      findings.rprop =
          progress([&](std::uint32_t done) { return training.after_windows(done).weights; });
    }
    runs.protocol =
        measured(training.after_windows(iterations_for(objective, protocol_.iterations)));
    runs.converged = measured(training.after_windows(protocol_.converged_iterations(objective)));
    const Matrix& weights = runs.converged.model.weights;
    runs.all = measure_distribution(objective, start_, weights, stimuli_.batch, all_coefficients);
    runs.small =
        measure_distribution(objective, start_, weights, stimuli_.batch, small_coefficients);
  }

  void learn_from_stream(Objective objective, Findings& findings) const {
    const Settings settings = defaults(objective, Decorrelation::constraint);
    Training training({settings, findings.floating}, stimuli_.stream, false,
                      protocol_.machine.kernel);
    findings.of(objective).streamed = measured(training.finish());
  }

  void learn_under_weak_penalty(Findings& findings) const {
    Settings settings = batch_settings(probe_objective);
    settings.lambda /= weakening;
    findings.weak = measured(batch_course(settings, findings).after_windows(protocol_.iterations));
  }

  Curve descend(double growth) const {
    reference::ScaledDescent descent(growth);
    Matrix weights = start_;
    std::uint32_t done = 0;
    return progress([&](std::uint32_t wanted) {
      for (; done < wanted; ++done) {
        descent.step(weights, reference::sparseness_gradient(probe_objective, weights, batch_) +
                                  reference::penalty_gradient(weights, lambda(probe_objective)));
      }
      return weights;
    });
  }

  /// No neuron computes this gradient, so it is handed to the reference's RPROP from outside.
  Learned learn_printed_squares() const {
    Settings settings = batch_settings(Objective::squares);
    settings.window = 1;
    Matrix weights = start_;
    const auto intervene = [&](Stage stage, Matrix& values) {
      if (stage == Stage::settled) weights = values;
      if (stage != Stage::gradient) return;
      values = reference::printed_squares_gradient(weights, batch_) +
               reference::penalty_gradient(weights, lambda(Objective::squares));
    };
    reference::Rule rule(settings, {settings, start_}, 1, intervene);
    const std::vector<float> tick(settings.inputs);
    for (std::uint32_t done = 0; done < protocol_.iterations; ++done) rule.present(tick);
    return measured({.design = {settings, true},
                     .weights = weights,
                     .steps = rule.state().steps,
                     .counters = rule.state().counters,
                     .state = {},
                     .whitening = {}});
  }

 private:
  double lambda(Objective objective) const { return real(batch_settings(objective).lambda); }

  Settings defaults(Objective objective, Decorrelation decorrelation) const {
    const int inputs = static_cast<int>(stimuli_.batch.cols());
    Settings settings = default_settings(inputs, inputs, Precision::q16, objective, decorrelation);
    settings.seed = protocol_.seed;
    return settings;
  }

  Settings batch_settings(Objective objective) const {
    return full_batch(defaults(objective, Decorrelation::penalty), stimuli_.batch.rows());
  }

  Training batch_course(const Settings& settings, const Findings& findings) const {
    return {{settings, findings.floating}, stimuli_.batch, true, protocol_.machine.kernel};
  }

  Learned measured(Model model) const {
    model.whitening = stimuli_.whitening;
    Fields fields = measure_fields(model.weights, stimuli_);
    return {std::move(model), std::move(fields)};
  }

  /// The whole objective of `weights_after(iterations)` at a few points of the protocol. It keeps
  /// the best so far, since a point may catch an optimiser in the middle of an overshoot.
  template <class WeightsAfter>
  Curve progress(WeightsAfter weights_after) const {
    constexpr std::uint32_t points = 5;
    Curve curve;
    for (std::uint32_t point = 1; point <= points; ++point) {
      const std::uint32_t done = protocol_.iterations * point / points;
      const Matrix weights = weights_after(done);
      curve.add(done, std::fmax(curve.most(),
                                reference::sparseness(probe_objective, weights, batch_) +
                                    reference::penalty(weights, batch_, lambda(probe_objective))));
    }
    return curve;
  }

  const Stimuli& stimuli_;
  Protocol protocol_;
  Matrix batch_;
  Matrix start_;
};

}  // namespace

std::uint32_t Protocol::converged_iterations(Objective objective) const {
  return std::max(6 * iterations, iterations_for(objective, iterations));
}

Replication run_study(const Stimuli& stimuli, const Protocol& protocol) {
  const Runner runner(stimuli, protocol);
  Replication study{protocol, stimuli.batch.rows(), stimuli.whitening};
  Jobs jobs;
  // The longest runs start first, so that the threads finish together.
  for (auto objective = objectives.rbegin(); objective != objectives.rend(); ++objective) {
    for (Findings& findings : study.arithmetics) {
      jobs.emplace_back([&, which = *objective] { runner.learn_from_batch(which, findings); });
    }
  }
  jobs.emplace_back([&] { study.printed_squares = runner.learn_printed_squares(); });
  jobs.emplace_back([&] { study.steady_descent = runner.descend(1); });
  jobs.emplace_back([&] { study.adaptive_descent = runner.descend(1.2); });
  for (Findings& findings : study.arithmetics) {
    jobs.emplace_back([&] { runner.learn_under_weak_penalty(findings); });
    for (const Objective objective : objectives) {
      jobs.emplace_back([&, objective] { runner.learn_from_stream(objective, findings); });
    }
  }
  jobs.emplace_back([&] { study.start = runner.start(); });
  run_jobs("runs", jobs, protocol.machine.threads);
  return study;
}

}  // namespace qcortex::host::paper
