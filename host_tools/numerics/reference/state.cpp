#include "host_tools/numerics/reference/state.hpp"

#include <cmath>

namespace qcortex::host::reference {

State::State(const Settings& settings, const Matrix& starting_weights)
    : weights(starting_weights),
      steps(Matrix::Constant(settings.neurons, settings.inputs,
                             std::ldexp(settings.first_step, -constant_fraction))),
      last_signs(Matrix::Zero(settings.neurons, settings.inputs)),
      traces(last_signs),
      polarity(Vector::Ones(settings.neurons)),
      gains(polarity),
      window_shape(Matrix::Zero(settings.neurons, 3)),
      long_run_shape(window_shape),
      sampled(Vector::Zero(settings.neurons)),
      waiting(Matrix::Zero(block, settings.inputs)),
      first_patch(Vector::Zero(settings.inputs)) {
  if (settings.objective == Objective::squares) {
    lateral_traces = lateral_weights = Matrix::Zero(settings.neurons, settings.neurons);
  }
}

State::State(const Learner& learner)
    : State(learner.settings(), Matrix(learner.settings().neurons, learner.settings().inputs)) {
  const Formats& formats = learner.settings().formats;
  const double weight_unit = std::ldexp(1, -WeightFormat::fraction);
  const double step_unit = std::ldexp(1, -formats.step.fraction);
  const double trace_unit = std::ldexp(1, -formats.trace.fraction);
  for (int n = 0; n < weights.rows(); ++n) {
    for (int i = 0; i < weights.cols(); ++i) {
      const Synapse synapse = learner.synapse(n, i);
      weights(n, i) = synapse.weight * weight_unit;
      steps(n, i) = synapse.step * step_unit;
      last_signs(n, i) = synapse.last_sign;
      traces(n, i) = synapse.trace * trace_unit;
    }
    for (int other = 0; other < lateral_weights.cols(); ++other) {
      lateral_weights(n, other) =
          std::ldexp(learner.lateral_weight(n, other), -Learner::lateral_fraction);
    }
    polarity(n) = learner.polarity(n);
    gains(n) = learner.kind(n) == Kind::mild ? 0.5 : 1;
    const auto& sums = learner.moments(n);
    const double unit = std::ldexp(1, -qcortex::Moments::fraction);
    long_run_shape.row(n) << sums.squares * unit, sums.cubes * unit * unit,
        sums.fourths * unit * unit;
    sampled(n) = sums.count;
  }
  counters = learner.counters();
  schedule = learner.schedule();
}

bool State::transfer(Archive& archive, const Settings& settings) {
  const auto all = [&](auto&&... arrays) {
    return (
        (arrays.size() == 0 ||
         (archive.transfer(arrays.data(), arrays.size() * sizeof(double)) && arrays.allFinite())) &&
        ...);
  };
  if (!archive.fields(counters) || !archive.flag(moved) ||
      !schedule.transfer(archive, settings, counters.updates))
    return false;
  const auto rows_waiting = static_cast<Eigen::Index>(counters.patches % settings.window) % block;
  const bool sound =
      all(weights, steps, last_signs, traces, lateral_weights, lateral_traces, polarity,
          window_shape, long_run_shape, first_patch, waiting.topRows(rows_waiting));
  if (archive.version > 1) return sound && all(gains, sampled);
  window_shape.setZero();  // it had other sums
  long_run_shape.setZero();
  return sound;
}

}  // namespace qcortex::host::reference
