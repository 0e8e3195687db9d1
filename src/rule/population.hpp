#pragma once

#include <algorithm>
#include <cstdint>
#include <new>
#include <span>

#include "qcortex/engine.hpp"
#include "rule/admission.hpp"
#include "rule/bus.hpp"
#include "rule/neuron.hpp"

namespace qcortex::QCORTEX_KERNEL {

/// The neurons of a layer, their memory, and the buses that share them among threads.
template <class Policy>
class Population {
 public:
  using Operand = OperandFor<Policy>;

  /// Only takes memory. `build` fills it.
  [[gnu::cold]] Population(const Rule<Policy>& given, Arena& arena, int shares, Executor* executor)
      : rule(given),
        size(given.settings.neurons),
        neurons_(arena.take<Neuron<Policy>>(size)),
        rows_{arena.take<std::int16_t>(synapses()), arena.take<StepAndSign>(synapses()),
              arena.take<std::int32_t>(synapses()), arena.take<std::int16_t>(synapses())},
        addresses_(arena.take<Patch>(2 * size)),
        buses_(arena.take<Bus>(shares)),
        shares_(shares),
        executor_(executor) {
    // Under `squares` the buses also carry vectors with a value for each neuron.
    const bool lateral = Policy::general && given.settings.objective == Objective::squares;
    const int longest = std::max(rule.inputs(), lateral ? size : 0);
    for (int share = 0; share < shares; ++share) {
      const auto memory = Bus::Memory::take<Operand>(arena, longest);
      if (buses_ == nullptr) continue;
      new (buses_ + share) Bus(memory, size * share / shares, size * (share + 1) / shares);
    }
  }

  [[gnu::cold]] void build() {
    for (int n = 0; n < size; ++n) {
      const int row = n * rule.stride();
      new (neurons_ + n) Neuron<Policy>(
          rule, n,
          {rows_.weights + row, rows_.steps + row, rows_.trace + row, rows_.scratch + row});
      addresses_[n] = rows_.weights + row;
      addresses_[size + n] = rows_.scratch + row;
    }
  }

  Neuron<Policy>& operator[](int n) const { return neurons_[n]; }

  /// What the neurons broadcast, in order.
  std::span<const Patch> weights() const { return {addresses_, addresses_ + size}; }
  std::span<const Patch> published() const { return {addresses_ + size, addresses_ + 2 * size}; }

  /// The rows with which the neurons on `bus` respond to patches, counted from neuron 0. A byte
  /// copy lives in that bus's scratch rows, which are free between updates.
  Operand* responding(const Bus& bus) const {
    if (!rule.formats.byte_weights) return reinterpret_cast<Operand*>(rows_.weights);
    return reinterpret_cast<Operand*>(rows_.scratch + bus.begin * rule.stride()) -
           bus.begin * rule.stride();
  }

  /// Ends neuron n's update. Neither it nor those before it on `bus` may still need their scratch
  /// rows.
  void wake(int n, const Bus& bus) {
    if (rule.formats.byte_weights) neurons_[n].wake(responding(bus) + n * rule.stride());
  }

  void wake_all() {
    if (rule.formats.byte_weights) each([&](int n, Bus& bus) { wake(n, bus); });
  }

  /// The neurons as an audience of playback, whose products are exact.
  Audience<std::int16_t, Neuron<Policy>> playback_audience(Patch responders) const {
    return {neurons_, responders, rows_.trace, rule.inputs(), Terms{}};
  }

  /// The neurons on `bus` as an audience of patches, from `position` in the window on.
  Audience<typename Policy::Operand, Neuron<Policy>> patch_audience(const Bus& bus,
                                                                    int position) const {
    const Formats& f = rule.settings.formats;
    const int shift = Policy::general ? f.input.fraction + f.drive.fraction - f.trace.fraction : 0;
    const Terms terms{input_peak(rule.settings), f.trace, shift};
    return {neurons_, responding(bus), rows_.trace, rule.inputs(), terms, position};
  }

  /// Calls `task(bus)` for each bus, on the executor's threads if `worth_sharing`.
  template <class Task>
  void on_buses(Task task, bool worth_sharing = true) {
    run([](void* context, Bus& bus) { (*static_cast<Task*>(context))(bus); }, &task, worth_sharing);
  }

  /// Calls `task(n, bus)` for each neuron n.
  template <class Task>
  void each(Task task) {
    on_buses([&](Bus& bus) {
      if constexpr (Cached<Operand>) {
        // Other threads have heard these rows. Taking them back one by one would be slow.
        const std::size_t count = executor_ != nullptr ? bus.end - bus.begin : 0;
        for (const auto rows : {weights(), published()}) {
          Broadcast<Operand>::template prefetch<true>(rows.subspan(bus.begin, count),
                                                      rule.inputs());
        }
      }
      for (int n = bus.begin; n < bus.end; ++n) task(n, bus);
    });
  }

  /// Counts `vectors` broadcasts to which each neuron responded, and which it accumulated.
  void count_broadcasts(std::uint32_t vectors, int length) {
    counters.broadcasts += vectors;
    counters.multiply_accumulates += std::uint64_t{vectors} * (2 * size * length);
  }

  void gather_saturations() {
    for (Bus& bus : std::span(buses_, shares_)) {
      counters.saturations.responses += bus.saturations.responses;
      counters.saturations.drives += bus.saturations.drives;
      counters.saturations.traces += bus.saturations.traces;
      counters.saturations.weights += bus.saturations.weights;
      bus.saturations = {};
    }
  }

  /// Shows `part(synapse)` of each of neuron n's synapses to the observer.
  template <class Part>
  void show(Stage stage, int n, int fraction, Part part) const {
    rule.show(stage, n, 0, rule.inputs(), fraction,
              [&](int i) { return neurons_[n].synapse(i).*part; });
  }

  const Rule<Policy>& rule;
  const int size;
  alignas(alignment) Counters counters{};  ///< apart from what other threads read

 private:
  std::size_t synapses() const { return size * rule.stride(); }

  [[gnu::noinline]] void run(void (*task)(void*, Bus&), void* context, bool worth_sharing) {
    auto on_bus = [=, buses = buses_](int share) { task(context, buses[share]); };
    if (executor_ != nullptr && worth_sharing) {
      return executor_->run(
          [](void* shared, int share) { (*static_cast<decltype(on_bus)*>(shared))(share); },
          &on_bus);
    }
    for (int share = 0; share < shares_; ++share) on_bus(share);
  }

  alignas(alignment) Neuron<Policy>* neurons_;
  NeuronMemory rows_;
  Patch* addresses_;
  Bus* buses_;
  int shares_;
  Executor* executor_;
};

}  // namespace qcortex::QCORTEX_KERNEL
