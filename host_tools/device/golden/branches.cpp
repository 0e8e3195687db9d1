#include "host_tools/device/golden/branches.hpp"

namespace qcortex::host {

std::vector<Branch> branches_taken(const WatchedLearner& watched, const Counters& counted,
                                   const Schedule& scheduled) {
  const Learner& learner = *watched.learner();
  const Settings& settings = learner.settings();
  const Counters& counters = learner.counters();
  const Schedule& schedule = learner.schedule();
  const StageRecord& stages = watched.stages();

  const auto any_of_kind = [&](Kind kind) {
    for (int n = 0; n < settings.neurons; ++n) {
      if (learner.kind(n) == kind) return true;
    }
    return false;
  };
  const auto saturated = [&](std::uint64_t Saturations::*count) {
    return counters.saturations.*count - counted.saturations.*count;
  };
  const std::int64_t longest = settings.contrast_limit >> 16;
  const std::int64_t energy =
      watched.samples().cast<std::int64_t>().rowwise().squaredNorm().maxCoeff();

  return {{"scaled patch", energy > longest * longest},
          {"saturated input", watched.saturated_inputs() > 0},
          {"saturated response", saturated(&Saturations::responses) > 0},
          {"saturated trace", saturated(&Saturations::traces) > 0},
          {"saturated weight", saturated(&Saturations::weights) > stages.count(Event::halved)},
          {"halved weights", stages.count(Event::halved) > 0},
          {"second settling pass", stages.settling().size() > 1},
          {"rescaled weights", stages.count(Event::crowded) > 0},
          {"flat neuron", any_of_kind(Kind::flat)},
          {"mild neuron", any_of_kind(Kind::mild)},
          {"still window", counters.still_windows > counted.still_windows},
          {"search", schedule.searching != 0},
          {"turned tide", schedule.tide > scheduled.tide},
          {"end of annealing", scheduled.age < settings.anneal && schedule.age >= settings.anneal},
          {"fine phase", scheduled.in_fine_phase(settings)},
          {"update of several windows", scheduled.span > 1 && counters.updates > counted.updates},
          {"setback", schedule.setbacks > scheduled.setbacks}};
}

}  // namespace qcortex::host
