#include "host_tools/device/golden/golden.hpp"

#include <array>

#include "host_tools/device/golden/hex_file.hpp"
#include "host_tools/device/golden/state_section.hpp"
#include "host_tools/support/error.hpp"

namespace qcortex::host {
namespace {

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
          raw.bottomRows(stage < Stage::trace ? watched.samples().rows() : raw.rows()));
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

GoldenSet write_golden_vectors(const Model& start, Feed& feed, int windows, int kernel,
                               const std::string& folder, Parameters more) {
  const Settings& settings = start.design.settings;
  if (start.design.floating) fail("golden vectors are integers: choose `precision` q16 or q8");
  require_room_for_vectors(settings, windows);

  WatchedLearner watched(std::string_view(start.state), feed, kernel);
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
  make_output_folder(folder);
  vectors.write(folder);
  write_parameters(settings, more, folder);
  return set;
}

}  // namespace qcortex::host
