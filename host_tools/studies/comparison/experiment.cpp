#include "host_tools/studies/comparison/experiment.hpp"

#include <cmath>

#include "host_tools/model/training.hpp"
#include "host_tools/numerics/analysis/similarity.hpp"
#include "host_tools/numerics/analysis/sparseness.hpp"

namespace qcortex::host {

Run learn(const Design& design, const Experiment& experiment, int curve_steps) {
  Training training(design, experiment.training, experiment.in_order, experiment.machine.kernel);
  Run run;
  for (int step = 0; step < curve_steps; ++step) {
    const Model model = training.after_patches(experiment.patches * step / curve_steps);
    run.curve.push_back(cauchy_loss(model.weights, experiment.held_out));
  }
  run.model = training.after_patches(experiment.patches);
  run.loss = cauchy_loss(run.model.weights, experiment.held_out);
  run.correlation = largest_correlation(run.model.weights);
  run.curve.push_back(run.loss);
  return run;
}

Design with_later_seed(Design design, int later) {
  design.settings.seed += later;
  return design;
}

Design in_float(const Design& design) { return {with_q16_formats(design.settings), true}; }

double QualityScale::operator()(double loss) const { return quality(loss, chance, reference); }

bool QualityScale::meaningful() const { return std::abs(chance - reference) > 0.01 * chance; }

}  // namespace qcortex::host
