#include "host_tools/comparison/experiment.hpp"

#include <cmath>

#include "host_tools/analysis/similarity.hpp"
#include "host_tools/analysis/sparseness.hpp"
#include "host_tools/learning/presenter.hpp"
#include "host_tools/stream/feed.hpp"

namespace qcortex::host {

Run learn(const Design& design, const Experiment& experiment, int curve_steps) {
  const auto feed = feed_from_rows(experiment.training, design.settings.seed, experiment.in_order);
  const auto trainer = make_trainer(design, {.kernel = experiment.machine.kernel});
  Presenter presenter(*feed, *trainer);
  Run run;
  std::uint64_t done = 0;
  for (int step = 0; step < curve_steps; ++step) {
    done += presenter.present(experiment.patches * step / curve_steps - done);
    run.curve.push_back(cauchy_loss(trainer->model().weights, experiment.held_out));
  }
  presenter.present(experiment.patches - done);
  run.model = trainer->model();
  run.loss = cauchy_loss(run.model.weights, experiment.held_out);
  run.correlation = largest_correlation(run.model.weights);
  run.curve.push_back(run.loss);
  return run;
}

Design with_later_seed(Design design, int later) {
  design.settings.seed += later;
  return design;
}

Design in_float(Design design) {
  design.floating = true;
  design.settings.formats = preset_formats(Precision::q16, design.settings.objective);
  return design;
}

double QualityScale::operator()(double loss) const { return quality(loss, chance, reference); }

bool QualityScale::meaningful() const { return std::abs(chance - reference) > 0.01 * chance; }

}  // namespace qcortex::host
