#include "host_tools/studies/comparison/experiment.hpp"

#include "host_tools/numerics/analysis/similarity.hpp"
#include "host_tools/numerics/analysis/sparseness.hpp"
#include "host_tools/studies/training.hpp"

namespace qcortex::host {

Run measure_run(Model model, const Experiment& experiment) {
  const double loss = cauchy_loss(model.weights, experiment.held_out);
  const double correlation = largest_correlation(model.weights);
  return {std::move(model), loss, correlation};
}

Run learn(const Design& design, const Experiment& experiment, int curve_steps) {
  Training training(design, experiment.training, experiment.in_order, experiment.machine.kernel);
  const bool limited = experiment.patches != 0;
  const std::uint64_t least = limited ? experiment.patches : patches_to_finish(design.settings);
  decltype(Run::curve) curve;
  for (int step = 0; step < curve_steps; ++step) {
    const std::uint64_t seen = least * step / curve_steps;
    curve.emplace_back(seen,
                       cauchy_loss(training.after_patches(seen).weights, experiment.held_out));
  }
  Run run = measure_run(limited ? training.after_patches(least) : training.finish(), experiment);
  run.curve = std::move(curve);
  run.curve.emplace_back(run.model.counters.patches, run.loss);
  return run;
}

Matrix learn_weights(Design design, const Experiment& experiment, RowsView rows,
                     const Learn& learn) {
  if (design.settings.rows != 0) design.settings.rows = static_cast<std::uint32_t>(rows.rows());
  return learn(design, {.training = rows,
                        .held_out = RowsView(rows.data(), 1, rows.cols()),
                        .patches = experiment.patches,
                        .machine = experiment.machine})
      .model.weights;
}

}  // namespace qcortex::host
