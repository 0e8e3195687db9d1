#include "host_tools/device/golden/golden.hpp"

#include <cstring>

#include "host_tools/device/golden/watched_learner.hpp"
#include "host_tools/numerics/analysis/synthetic.hpp"
#include "qcortex/random.hpp"

namespace qcortex::host {
namespace {

/// From -1 to 1.
float uniform(std::uint32_t bits) { return static_cast<float>(bits >> 16) / (1 << 15) - 1; }

/// Every projection of a loud window is clipped, and so flat, and gives the fine phase a contrast
/// to lose. The noise that follows is Gaussian, so the search that starts again finds nothing.
float corner_value(int window, Random random) {
  constexpr int still_window = 2;
  constexpr int loud_windows = 14;
  if (window == still_window) return 1 + uniform(random.at(0)) / 16;
  if (window < loud_windows) return uniform(random.at(0)) * (window % 2 == 0 ? 160.F : 24.F);
  float sum = 0;
  for (std::uint32_t term = 0; term < 12; ++term) sum += uniform(random.at(term));
  return sum / 2 * 1.5F;
}

/// No stream fills a wide trace in a bench's time, so the first neuron's starts out full.
std::string with_full_trace(const Settings& settings, const std::string& checkpoint) {
  std::string state(state_section(checkpoint));
  const std::size_t neuron_bytes = 8 * settings.inputs + 35;  // as docs/formats.md lays them out
  const bool has_laterals = settings.objective == Objective::squares;
  const std::size_t lateral_bytes = has_laterals ? 6 * settings.neurons : 0;
  char* first_neuron = &state[state.size() - settings.neurons * (neuron_bytes + lateral_bytes)];
  for (std::size_t i = 0; i < settings.inputs; ++i) {
    const std::int32_t full = largest(settings.formats.trace) * (i % 3 == 1 ? -1 : 1);
    std::memcpy(first_neuron + 4 * (settings.inputs + i), &full, sizeof full);
  }
  return with_state_section(checkpoint, state);
}

}  // namespace

Rows sparse_noise(const Settings& settings, int windows) {
  const Eigen::Index patches = Eigen::Index{settings.window} * windows;
  return laplace_mixture(settings.inputs, patches, settings.seed).samples;
}

RuleChoices corner_choices(RuleChoices choices) {
  choices.window = choices.window.value_or(128);
  choices.anneal = choices.anneal.value_or(8);
  choices.constants.try_emplace("contrast-limit", 100);
  if (!choices.constants.contains("ceiling")) {
    choices.constants.try_emplace("first-step", 0.5);
    choices.constants.try_emplace("first-floor", 0.05);
  }
  return choices;
}

Model corner_start(const Design& design) {
  const Settings& settings = design.settings;
  const HostLearner learner(settings);
  Matrix weights = learner.model().weights / 8;
  for (int n = 0; n < settings.neurons; ++n) weights(n, 0) = n % 2 == 0 ? 1.7 : -1.7;
  const Shorts raw = (weights * (1 << WeightFormat::fraction)).cast<std::int16_t>();
  learner->set_weights(raw.data());
  Model model = HostLearner(with_full_trace(settings, learner.checkpoint())).model();
  model.design = design;
  return model;
}

Rows corner_stream(const Settings& settings, int windows) {
  Rows rows(Eigen::Index{settings.window} * windows, settings.inputs);
  for (int p = 0; p < rows.rows(); ++p) {
    const Random patch = Random(settings.seed).fork(p);
    const auto window = static_cast<int>(p / settings.window);
    for (int i = 0; i < rows.cols(); ++i) rows(p, i) = corner_value(window, patch.fork(i));
  }
  return rows;
}

}  // namespace qcortex::host
