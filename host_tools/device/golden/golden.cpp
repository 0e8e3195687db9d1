#include "host_tools/device/golden/golden.hpp"

#include <array>

#include "host_tools/device/golden/hex_file.hpp"
#include "host_tools/device/golden/watched_learner.hpp"
#include "host_tools/support/error.hpp"

namespace qcortex::host {
namespace {

/// All of them, for the window that `watched` has just learned. The other two are from before it.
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

/// The files are built in memory, at three to nine bytes a value.
constexpr std::uint64_t most_values = 100'000'000;

enum class Ending : std::uint8_t { waits, updates, still };

class Vectors {
 public:
  explicit Vectors(const HostLearner& learner) : formats_(learner->settings().formats) {
    for (int n = 0; n < learner->settings().neurons; ++n) {
      for (int i = 0; i < learner->settings().inputs; ++i)
        start_.add(learner->synapse(n, i).weight);
    }
    states_.add_all(state_section(learner.checkpoint()));
  }

  void add_window(const WatchedLearner& watched, Ending ending) {
    const StageRecord& record = watched.stages();
    samples_.add_all(watched.samples());
    inputs_.add_all(watched.inputs());
    for (std::size_t index = 0; index < stage_count; ++index) {
      const auto stage = static_cast<Stage>(index);
      if (!record.reached(stage)) continue;
      const Integers& raw = record.raw(stage);
      stages_[index].add_all(
          raw.bottomRows(is_per_patch(stage) ? watched.samples().rows() : raw.rows()));
    }
    endings_.add(static_cast<int>(ending));
    if (ending == Ending::updates) add_update(*watched.learner(), record);
    states_.add_all(state_section(watched.learner().checkpoint()));
  }

  void write(const std::string& folder) const {
    for (const HexFile* file : {&start_, &samples_, &inputs_, &endings_, &states_, &shifts_,
                                &overlaps_, &passes_, &settling_, &kinds_, &polarities_}) {
      file->write(folder);
    }
    for (const HexFile& file : stages_) file.write(folder);
  }

 private:
  void add_update(const Learner& learner, const StageRecord& record) {
    if (record.reached(Stage::tangent)) {
      shifts_.add(formats_.trace.fraction + WeightFormat::fraction -
                  record.fraction(Stage::tangent));
    }
    for (const Integers& playback : record.overlaps()) overlaps_.add_all(playback);
    passes_.add(static_cast<int>(record.settling().size()));
    for (const Integers& weights : record.settling()) settling_.add_all(weights);
    for (int n = 0; n < learner.settings().neurons; ++n) {
      kinds_.add(static_cast<int>(learner.kind(n)));
      polarities_.add(learner.polarity(n));
    }
  }

  Formats formats_;
  HexFile start_{"start", WeightFormat::bits};
  HexFile samples_{"samples", SampleFormat::bits};
  HexFile inputs_{"inputs", formats_.input.bits};
  HexFile endings_{"endings", 4};
  HexFile states_{"states", 8};
  HexFile shifts_{"shifts", 8};
  HexFile overlaps_{"overlaps", 16};
  HexFile passes_{"passes", 8};
  HexFile settling_{"settling", WeightFormat::bits};
  HexFile kinds_{"kinds", 4};
  HexFile polarities_{"polarities", 2};
  /// In the order of `Stage`.
  std::array<HexFile, stage_count> stages_{{{"responses", formats_.response.bits},
                                            {"drives", formats_.drive.bits},
                                            {"traces", formats_.trace.bits},
                                            {"tangents", 32},
                                            {"gradients", 32},
                                            {"steps", formats_.step.bits},
                                            {"moved", WeightFormat::bits},
                                            {"weights", WeightFormat::bits},
                                            {"carries", formats_.trace.bits}}};
};

}  // namespace

void require_room_for_vectors(const Settings& settings, int windows) {
  const std::uint64_t neurons = settings.neurons;
  const std::uint64_t per_window = 2 * (settings.inputs + neurons) * settings.window +
                                   (16 * settings.inputs + 2 * neurons) * neurons;
  if (per_window * windows > most_values) {
    fail("these vectors would hold {} values, and the limit is {}: lower `windows` or `window`",
         per_window * windows, most_values);
  }
}

GoldenSet write_golden_vectors(const VectorPlan& bench, int kernel, const std::string& folder,
                               Parameters more) {
  const Model& start = bench.start;
  const int windows = bench.windows;
  const Settings& settings = start.design.settings;
  if (start.design.floating) fail("golden vectors are integers: choose `precision` q16 or q8");
  require_room_for_vectors(settings, windows);

  WatchedLearner watched(std::string_view(start.state), *bench.feed, kernel);
  const HostLearner& learner = watched.learner();
  Vectors vectors(learner);
  GoldenSet set{};
  for (int window = 0; window < windows; ++window) {
    const Counters counted = learner->counters();
    const Schedule scheduled = learner->schedule();
    if (!watched.learn_window()) {
      fail("the stream ended after {} of {} windows of {} patches", window, windows,
           settings.window);
    }
    const Counters& counters = learner->counters();
    vectors.add_window(watched, counters.updates > counted.updates               ? Ending::updates
                                : counters.still_windows > counted.still_windows ? Ending::still
                                                                                 : Ending::waits);
    auto branches = branches_taken(watched, counted, scheduled);
    for (std::size_t b = 0; b < set.branches.size(); ++b) {
      branches[b].reached = branches[b].reached || set.branches[b].reached;
    }
    set.branches = std::move(branches);
  }

  set.updates = learner->counters().updates - start.counters.updates;
  more.emplace_back("WINDOWS", windows);
  more.emplace_back("UPDATES", set.updates);
  more.emplace_back("FIRST_POSITION", start.counters.patches % settings.window);
  more.emplace_back("STATE_BYTES", state_section(learner.checkpoint()).size());
  write_parameters(settings, more, folder);
  vectors.write(folder);
  return set;
}

}  // namespace qcortex::host
