#include <algorithm>

#include "archives.hpp"
#include "qcortex/live.hpp"

namespace {

using namespace qcortex;

Tracker& inside(qcortex_tracker* handle) { return *reinterpret_cast<Tracker*>(handle); }
const Tracker& inside(const qcortex_tracker* handle) {
  return *reinterpret_cast<const Tracker*>(handle);
}

/// A number of channels out of range stays so, where a cast to 16 bits could bring it back.
LiveSettings settings_for(int channels, std::uint32_t longest_memory) {
  const auto count =
      static_cast<std::uint16_t>(std::clamp(channels, 0, QCORTEX_LIVE_MAX_CHANNELS + 1));
  return {count, count, longest_memory};
}

qcortex_status make(qcortex_tracker** handle, LiveSettings settings, void* memory,
                    std::size_t size) {
  Tracker* tracker = live_engine().create(settings, {static_cast<std::byte*>(memory), size});
  *handle = reinterpret_cast<qcortex_tracker*>(tracker);
  if (tracker != nullptr) return QCORTEX_OK;
  return find_fault(settings) == nullptr ? QCORTEX_SMALL_MEMORY : QCORTEX_UNSUITED;
}

}  // namespace

size_t qcortex_live_memory_to_create(int channels) {
  const LiveSettings settings = settings_for(channels, 0);
  return find_fault(settings) == nullptr ? live_engine().memory(settings) : 0;
}

size_t qcortex_live_memory_to_load(const void* state, size_t state_size) {
  MemoryReader reader(state, state_size);
  LiveSettings settings;
  return load_settings(reader, settings) == CheckpointStatus::ok ? live_engine().memory(settings)
                                                                 : 0;
}

qcortex_status qcortex_live_create(qcortex_tracker** tracker, int channels, uint32_t longest_memory,
                                   void* memory, size_t memory_size) {
  return make(tracker, settings_for(channels, longest_memory), memory, memory_size);
}

qcortex_status qcortex_live_load(qcortex_tracker** tracker, const void* state, size_t state_size,
                                 void* memory, size_t memory_size) {
  *tracker = nullptr;
  MemoryReader reader(state, state_size);
  LiveSettings settings;
  const CheckpointStatus found = load_settings(reader, settings);
  if (found != CheckpointStatus::ok) {
    return found == CheckpointStatus::too_new ? QCORTEX_TOO_NEW : QCORTEX_DAMAGED;
  }
  const qcortex_status status = make(tracker, settings, memory, memory_size);
  if (status != QCORTEX_OK || load_state(reader, inside(*tracker)) == CheckpointStatus::ok) {
    return status;
  }
  *tracker = nullptr;
  return QCORTEX_DAMAGED;
}

qcortex_status qcortex_live_save(qcortex_tracker* tracker, qcortex_write write, void* context) {
  CallbackWriter writer(write, context);
  return save_checkpoint(inside(tracker), writer) ? QCORTEX_OK : QCORTEX_WRITE_FAILED;
}

size_t qcortex_live_state_size(qcortex_tracker* tracker) {
  return checkpoint_size(inside(tracker));
}

void qcortex_live_learn(qcortex_tracker* tracker, const int32_t* raw, size_t count) {
  inside(tracker).present(raw, count);
}

void qcortex_live_separate(const qcortex_tracker* tracker, const int32_t* raw, int32_t* sources) {
  qcortex_apply(&inside(tracker).filters().filters, raw, sources);
}

void qcortex_live_clean(const qcortex_tracker* tracker, const uint16_t* without, int count,
                        int32_t* raw, int32_t* sources) {
  const qcortex_live_filters& latest = inside(tracker).filters();
  const qcortex_matrix& all = latest.filters;
  for (const int n : std::span(without, count)) {
    const qcortex_matrix row{1, all.columns, all.entries + n * all.columns, all.offsets + n,
                             all.shifts + n};
    qcortex_apply(&row, raw, sources + n);
  }
  qcortex_clean(&latest.patterns, sources, without, count, raw);
}

const qcortex_live_filters* qcortex_live_latest(const qcortex_tracker* tracker) {
  return &inside(tracker).filters();
}

qcortex_live_report qcortex_live_read_report(const qcortex_tracker* tracker) {
  return inside(tracker).report();
}

qcortex_channel_state qcortex_live_channel(const qcortex_tracker* tracker, int channel) {
  return inside(tracker).channel(channel);
}
