#include "host_tools/model/float_trainer.hpp"

#include <algorithm>

#include "host_tools/model/state_bytes.hpp"
#include "host_tools/numerics/reference/rule.hpp"

namespace qcortex::host {
namespace {

class FloatTrainer final : public Trainer {
 public:
  FloatTrainer(const Settings& settings, reference::State start, int threads)
      : settings_(settings), rule_(settings, std::move(start), threads) {}

  void load(RowsView rows) override {
    rows_ = {rows.data(), static_cast<std::size_t>(rows.size())};
  }

  void present(std::span<const std::uint32_t> order) override {
    const std::size_t inputs = settings_.inputs;
    for (std::size_t next = 0; next < order.size(); ++next) {
      // The rows come from main memory, and often in no order.
      const float* coming = &rows_[order[std::min(next + 12, order.size() - 1)] * inputs];
      for (std::size_t i = 0; i < inputs; i += 16) __builtin_prefetch(coming + i);
      rule_.present(rows_.subspan(order[next] * inputs, inputs));
    }
  }

  Model model() override {
    reference::State& state = rule_.state();
    StringWriter writer;
    save_settings(settings_, writer);
    state.transfer(writer, settings_);
    return {.design = {settings_, true},
            .weights = state.weights,
            .steps = state.steps,
            .counters = state.counters,
            .schedule = state.schedule,
            .state = std::move(writer.bytes)};
  }

 private:
  Settings settings_;
  reference::Rule rule_;
  std::span<const float> rows_;
};

}  // namespace

std::unique_ptr<Trainer> float_trainer(const Settings& settings, const Matrix& weights,
                                       int threads) {
  return std::make_unique<FloatTrainer>(settings, reference::State(settings, weights), threads);
}

std::unique_ptr<Trainer> float_trainer(std::string_view state, int threads) {
  MemoryReader reader(state.data(), state.size());
  const Settings settings = read_settings(reader);
  reference::State loaded(settings, Matrix(settings.neurons, settings.inputs));
  const bool sound =
      loaded.transfer(reader, settings) && loaded.last_signs.cwiseAbs().maxCoeff() <= 1;
  require_loaded(sound ? CheckpointStatus::ok : CheckpointStatus::damaged);
  return std::make_unique<FloatTrainer>(settings, std::move(loaded), threads);
}

}  // namespace qcortex::host
