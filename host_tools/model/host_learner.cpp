#include "host_tools/model/host_learner.hpp"

#include <algorithm>
#include <cmath>

#include "host_tools/model/state_bytes.hpp"
#include "host_tools/model/thread_pool.hpp"
#include "host_tools/support/large_buffer.hpp"

namespace qcortex::host {
namespace {

/// With less work than this for each thread, handing it over costs more than it saves.
int useful_threads(const Settings& settings, int threads) {
  constexpr int least_synapses = 1500;
  constexpr int least_neurons = 16;
  return std::clamp(std::min(settings.neurons * settings.inputs / least_synapses,
                             settings.neurons / least_neurons),
                    1, threads);
}

}  // namespace

struct HostLearner::Resources {
  explicit Resources(int threads) : pool(threads) {}

  ThreadPool pool;
  LargeBuffer<std::byte> memory;
};

HostLearner::HostLearner(const Settings& settings, const Machine& machine, Observer* observer) {
  create(settings, machine, observer);
  learner_->randomise();
}

HostLearner::HostLearner(const Settings& settings, const std::int16_t* weights,
                         const Machine& machine) {
  create(settings, machine, nullptr);
  learner_->set_weights(weights);
}

HostLearner::HostLearner(std::string_view checkpoint, const Machine& machine, Observer* observer) {
  MemoryReader reader(checkpoint.data(), checkpoint.size());
  create(read_settings(reader), machine, observer);
  require_loaded(load_state(reader, *learner_));
}

HostLearner::~HostLearner() = default;

void HostLearner::create(const Settings& settings, const Machine& machine, Observer* observer) {
  require_sound(settings);
  const Engine engine =
      observer != nullptr ? general_engine(machine.kernel) : engine_for(settings, machine.kernel);
  resources_ = std::make_unique<Resources>(useful_threads(settings, machine.threads));
  ThreadPool& pool = resources_->pool;
  const std::size_t bytes = engine.memory(settings, pool.shares());
  learner_ = engine.create(settings, {resources_->memory.reserve(bytes), bytes},
                           pool.shares() > 1 ? &pool : nullptr, observer);
}

void HostLearner::admit(RowsView rows, Use use, std::int16_t* patches,
                        std::uint16_t* saturated) const {
  ThreadPool& pool = resources_->pool;
  auto admit_share = [&](int share) {
    constexpr Eigen::Index rows_in_cache = 16;
    const Eigen::Index inputs = rows.cols();
    const Eigen::Index end = rows.rows() * (share + 1) / pool.shares();
    for (Eigen::Index row = rows.rows() * share / pool.shares(); row < end;) {
      const Eigen::Index stop = std::min(end, row + rows_in_cache);
      to_samples({rows.data() + row * inputs, rows.data() + stop * inputs}, patches + row * inputs);
      for (; row < stop; ++row) saturated[row] = learner_->admit(patches + row * inputs, use);
    }
  };
  pool.run([](void* task, int share) { (*static_cast<decltype(admit_share)*>(task))(share); },
           &admit_share);
}

int HostLearner::threads() const { return resources_->pool.shares(); }

std::string HostLearner::checkpoint() const {
  StringWriter writer;
  save_checkpoint(*learner_, writer);
  return std::move(writer.bytes);
}

Model HostLearner::model() const {
  const Settings& settings = learner_->settings();
  Model model{.design = {settings},
              .weights = Matrix(settings.neurons, settings.inputs),
              .steps = Matrix(settings.neurons, settings.inputs),
              .counters = learner_->counters(),
              .schedule = learner_->schedule(),
              .state = checkpoint()};
  for (int n = 0; n < settings.neurons; ++n) {
    for (int i = 0; i < settings.inputs; ++i) {
      const Synapse synapse = learner_->synapse(n, i);
      model.weights(n, i) = synapse.weight;
      model.steps(n, i) = synapse.step;
    }
  }
  model.weights *= std::ldexp(1, -WeightFormat::fraction);
  model.steps *= std::ldexp(1, -settings.formats.step.fraction);
  return model;
}

}  // namespace qcortex::host
