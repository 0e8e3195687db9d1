#include "host_tools/model/trainer.hpp"

#include "host_tools/model/fixed_trainer.hpp"
#include "host_tools/model/float_trainer.hpp"
#include "host_tools/support/error.hpp"

namespace qcortex::host {
namespace {

/// Only the directions of starting weights count.
Matrix unit_rows(const Matrix& weights, const Settings& settings) {
  if (weights.rows() != settings.neurons || weights.cols() != settings.inputs) {
    fail("the starting weights are {} x {}, not {} neurons x {} inputs", weights.rows(),
         weights.cols(), settings.neurons, settings.inputs);
  }
  Matrix unit = weights;
  for (Eigen::Index n = 0; n < unit.rows(); ++n) {
    const double length = unit.row(n).norm();
    if (!std::isnormal(length)) fail("the starting weights of neuron {} have no direction", n);
    // Learned weights are kept exactly.
    if (length < 0.25 || length > 1.5) unit.row(n) /= length;
  }
  return unit;
}

}  // namespace

Model starting_model(const Design& design, const Matrix* weights) {
  const Settings& settings = design.settings;
  if (design.floating) {
    // The draw of the core, so that one seed starts both alike.
    const Settings q16 = with_q16_formats(settings);
    const Matrix start =
        weights != nullptr ? unit_rows(*weights, settings) : HostLearner(q16).model().weights;
    return float_trainer(settings, start, 1)->model();
  }
  const HostLearner learner(settings);
  if (weights != nullptr) {
    const Matrix scaled = unit_rows(*weights, settings) * (1 << WeightFormat::fraction);
    learner->set_weights(scaled.array().round().cast<std::int16_t>().eval().data());
  }
  return learner.model();
}

Model model_from_state(std::string_view state, bool floating) {
  return floating ? float_trainer(state, 1)->model() : HostLearner(state).model();
}

std::unique_ptr<Trainer> make_trainer(const Model& start, const Machine& machine) {
  if (start.design.floating) return float_trainer(start.state, machine.threads);
  return std::make_unique<FixedTrainer>(std::string_view(start.state), machine,
                                        start.saturated_inputs);
}

std::unique_ptr<Trainer> make_trainer(const Design& design, const Machine& machine) {
  if (design.floating) return make_trainer(starting_model(design), machine);
  return std::make_unique<FixedTrainer>(design.settings, machine, 0);
}

}  // namespace qcortex::host
