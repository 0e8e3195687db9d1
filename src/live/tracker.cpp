// What is the same for every kernel: the limits, the choice of engine and the checkpoint.

#include "archives.hpp"
#include "kernels/choice.hpp"
#include "live/engine_of.hpp"

namespace qcortex {
namespace {

CheckpointStatus transfer_live_settings(Archive& archive, LiveSettings& settings) {
  constexpr std::uint32_t live_magic = 0x564c4351;  // "QCLV"
  Section section(archive);
  std::uint32_t found_magic = live_magic;
  std::uint32_t version = live_checkpoint_version;
  if (!section.fields(found_magic, version) || found_magic != live_magic) {
    return CheckpointStatus::damaged;
  }
  if (version > live_checkpoint_version) return CheckpointStatus::too_new;
  const bool sound = section.fields(settings) && section.close() && find_fault(settings) == nullptr;
  return sound ? CheckpointStatus::ok : CheckpointStatus::damaged;
}

}  // namespace

const char* find_fault(LiveSettings settings) {
  if (settings.channels < 1 || settings.channels > QCORTEX_LIVE_MAX_CHANNELS) {
    return "a live stream has 1 to 128 channels";
  }
  if (settings.neurons < 1 || settings.neurons > settings.channels) {
    return "a live stream has at most one neuron for each channel";
  }
  return nullptr;
}

LiveEngine live_engine(int kernel) {
  return kernels::choose(kernel, []<class Kernel>() { return live_engine_of<Kernel>(); });
}

bool save_checkpoint(Tracker& tracker, Archive& out) {
  LiveSettings settings = tracker.settings();
  // One list of fields serves both directions.
  return transfer_live_settings(out, settings) == CheckpointStatus::ok &&
         load_state(out, tracker) == CheckpointStatus::ok;
}

std::size_t checkpoint_size(Tracker& tracker) {
  ByteCounter counter;
  save_checkpoint(tracker, counter);
  return counter.bytes;
}

CheckpointStatus load_settings(Archive& in, LiveSettings& settings) {
  settings = {};
  return transfer_live_settings(in, settings);
}

CheckpointStatus load_state(Archive& in, Tracker& tracker) {
  Section section(in);
  return tracker.transfer(section) && section.close() ? CheckpointStatus::ok
                                                      : CheckpointStatus::damaged;
}

}  // namespace qcortex
