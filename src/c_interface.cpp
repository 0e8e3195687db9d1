#include <algorithm>

#include "archives.hpp"
#include "c_settings.hpp"
#include "qcortex/checkpoint.hpp"
#include "qcortex/engine.hpp"
#include "qcortex/qcortex.h"
#include "qcortex/whitener.hpp"

struct qcortex_engine {
  qcortex::Engine (*choose)(int kernel);
  qcortex::Precision precision;  ///< of a learner that it creates
};

namespace {

using namespace qcortex;

Learner& inside(qcortex_learner* handle) { return *reinterpret_cast<Learner*>(handle); }
const Learner& inside(const qcortex_learner* handle) {
  return *reinterpret_cast<const Learner*>(handle);
}

std::size_t memory_for(const qcortex_engine& given, const Settings& settings) {
  const Engine engine = given.choose(0);
  return engine.suits(settings) ? engine.memory(settings, 1) : 0;
}

qcortex_status make(qcortex_learner** handle, const qcortex_engine& given, const Settings& settings,
                    void* memory, std::size_t size) {
  const Engine engine = given.choose(0);
  Learner* learner =
      engine.create(settings, {static_cast<std::byte*>(memory), size}, nullptr, nullptr);
  *handle = reinterpret_cast<qcortex_learner*>(learner);
  if (learner != nullptr) return QCORTEX_OK;
  return engine.suits(settings) ? QCORTEX_SMALL_MEMORY : QCORTEX_UNSUITED;
}

qcortex_status start(qcortex_learner** handle, const qcortex_engine& engine,
                     const Settings& settings, void* memory, std::size_t size) {
  const qcortex_status status = make(handle, engine, settings, memory, size);
  if (status == QCORTEX_OK) inside(*handle).randomise();
  return status;
}

/// Admits the patches and hands them to `take`, a block at a time.
template <class Take>
std::size_t in_blocks(Learner& learner, std::int16_t* samples, std::size_t count, Use use,
                      Take take) {
  const int inputs = learner.settings().inputs;
  std::size_t saturated = 0;
  while (count > 0) {
    Patch patches[QCORTEX_BLOCK];
    const std::size_t part = std::min<std::size_t>(count, QCORTEX_BLOCK);
    for (std::size_t p = 0; p < part; ++p, samples += inputs) {
      saturated += learner.admit(samples, use);
      patches[p] = samples;
    }
    take(std::span<const Patch>(patches, part));
    count -= part;
  }
  return saturated;
}

}  // namespace

const qcortex_engine qcortex_q16{q16_engine, Precision::q16};
const qcortex_engine qcortex_q8{q8_engine, Precision::q8};
const qcortex_engine qcortex_general{general_engine, Precision::q16};

const char* qcortex_kernel(void) { return kernel_name(0); }

size_t qcortex_memory_to_create(const qcortex_engine* engine, int inputs, int neurons) {
  return memory_for(*engine, defaults_for_c(inputs, neurons, engine->precision));
}

size_t qcortex_memory_for(const qcortex_engine* engine, const qcortex_settings* settings) {
  return memory_for(*engine, from_c(*settings));
}

size_t qcortex_memory_to_load(const qcortex_engine* engine, const void* state, size_t state_size) {
  MemoryReader reader(state, state_size);
  Settings settings;
  return load_settings(reader, settings) == CheckpointStatus::ok ? memory_for(*engine, settings)
                                                                 : 0;
}

qcortex_status qcortex_create(qcortex_learner** learner, const qcortex_engine* engine, int inputs,
                              int neurons, uint32_t seed, void* memory, size_t memory_size) {
  Settings settings = defaults_for_c(inputs, neurons, engine->precision);
  settings.seed = seed;
  return start(learner, *engine, settings, memory, memory_size);
}

qcortex_status qcortex_create_with(qcortex_learner** learner, const qcortex_engine* engine,
                                   const qcortex_settings* settings, void* memory,
                                   size_t memory_size) {
  return start(learner, *engine, from_c(*settings), memory, memory_size);
}

void qcortex_set_weights(qcortex_learner* learner, const int16_t* weights) {
  Learner& layer = inside(learner);
  for (int n = 0; n < layer.settings().neurons; ++n) layer.set_output(n, n);
  layer.set_weights(weights);
}

qcortex_status qcortex_load(qcortex_learner** learner, const qcortex_engine* engine,
                            const void* state, size_t state_size, void* memory,
                            size_t memory_size) {
  *learner = nullptr;
  MemoryReader reader(state, state_size);
  Settings settings;
  const CheckpointStatus found = load_settings(reader, settings);
  if (found != CheckpointStatus::ok) {
    return found == CheckpointStatus::too_new ? QCORTEX_TOO_NEW : QCORTEX_DAMAGED;
  }
  const qcortex_status status = make(learner, *engine, settings, memory, memory_size);
  if (status != QCORTEX_OK || load_state(reader, inside(*learner)) == CheckpointStatus::ok) {
    return status;
  }
  *learner = nullptr;
  return QCORTEX_DAMAGED;
}

qcortex_status qcortex_save(qcortex_learner* learner, qcortex_write write, void* context) {
  CallbackWriter writer(write, context);
  return save_checkpoint(inside(learner), writer) ? QCORTEX_OK : QCORTEX_WRITE_FAILED;
}

size_t qcortex_state_size(qcortex_learner* learner) { return checkpoint_size(inside(learner)); }

void qcortex_whiten_u8(const qcortex_whitener* whitener, const uint8_t* raw, int16_t* samples) {
  whiten(*whitener, raw, samples);
}

void qcortex_whiten_u16(const qcortex_whitener* whitener, const uint16_t* raw, int16_t* samples) {
  whiten(*whitener, raw, samples);
}

void qcortex_whiten_i16(const qcortex_whitener* whitener, const int16_t* raw, int16_t* samples) {
  whiten(*whitener, raw, samples);
}

void qcortex_whiten_i32(const qcortex_whitener* whitener, const int32_t* raw, int16_t* samples) {
  whiten(*whitener, raw, samples);
}

size_t qcortex_learn(qcortex_learner* learner, int16_t* samples, size_t patches) {
  return in_blocks(inside(learner), samples, patches, Use::learning,
                   [&](std::span<const Patch> block) { inside(learner).present(block); });
}

size_t qcortex_encode(qcortex_learner* learner, int16_t* samples, size_t patches,
                      int32_t* responses) {
  return in_blocks(inside(learner), samples, patches, Use::encoding,
                   [&](std::span<const Patch> block) {
                     inside(learner).respond(block, responses);
                     responses += block.size() * qcortex_neurons(learner);
                   });
}

int qcortex_response_fraction(const qcortex_learner* learner) {
  return WeightFormat::fraction + inside(learner).settings().formats.input.fraction;
}

int qcortex_inputs(const qcortex_learner* learner) { return inside(learner).settings().inputs; }
int qcortex_neurons(const qcortex_learner* learner) { return inside(learner).settings().neurons; }

int16_t qcortex_weight(const qcortex_learner* learner, int neuron, int input) {
  // The responses may come in another order than the neurons, and negated.
  const Learner& layer = inside(learner);
  for (int n = 0; n < layer.settings().neurons; ++n) {
    const int output = layer.output(n);
    if (output != neuron && ~output != neuron) continue;
    const std::int16_t weight = layer.synapse(n, input).weight;
    return static_cast<std::int16_t>(output < 0 ? -weight : weight);
  }
  return 0;
}

qcortex_settings qcortex_read_settings(const qcortex_learner* learner) {
  return to_c(inside(learner).settings());
}

qcortex_counters qcortex_read_counters(const qcortex_learner* learner) {
  const Counters& counters = inside(learner).counters();
  const Saturations& saturated = counters.saturations;
  return {counters.patches,
          counters.updates,
          counters.still_windows,
          counters.broadcasts,
          counters.multiply_accumulates,
          saturated.responses + saturated.drives + saturated.traces + saturated.weights};
}
