#include "host_tools/device/golden/stage_record.hpp"

#include <cmath>

namespace qcortex::host {
namespace {

bool is_per_patch(Stage stage) { return stage < Stage::trace; }

}  // namespace

StageRecord::StageRecord(const Settings& settings) {
  for (std::size_t stage = 0; stage < stage_count; ++stage) {
    entries_[stage].raw = is_per_patch(static_cast<Stage>(stage))
                              ? Integers(settings.window, settings.neurons)
                              : Integers(settings.neurons, settings.inputs);
  }
}

void StageRecord::see(Stage stage, int neuron, int first, const std::int32_t* raw, int count,
                      int fraction) {
  const Eigen::Map<const Eigen::VectorXi> seen(raw, count);
  if (stage > Stage::carry) {
    const Integers& synapses = at(Stage::trace).raw;
    const bool overlap = stage == Stage::overlap;
    std::vector<Integers>& rounds = overlap ? overlaps_ : settling_;
    if (neuron == 0 && first == 0) {
      rounds.emplace_back(synapses.rows(), overlap ? synapses.rows() : synapses.cols());
    }
    rounds.back().row(neuron).segment(first, count) = seen;
    return;
  }
  Entry& entry = entries_[static_cast<std::size_t>(stage)];
  if (is_per_patch(stage)) {
    entry.raw.col(neuron).segment(first, count) = seen;
  } else {
    entry.raw.row(neuron).segment(first, count) = seen;
  }
  entry.fraction = fraction;
  entry.reached = true;
}

void StageRecord::clear() {
  for (Entry& entry : entries_) entry.reached = false;
  overlaps_.clear();
  settling_.clear();
  events_.clear();
}

Matrix StageRecord::values(Stage stage) const {
  return raw(stage).cast<double>() * std::ldexp(1.0, -fraction(stage));
}

}  // namespace qcortex::host
