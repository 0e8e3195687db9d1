#pragma once

#include <algorithm>
#include <cstdint>
#include <span>
#include <type_traits>

#include "policy.hpp"
#include "rule/admission.hpp"
#include "rule/population.hpp"
#include "rule/squares.hpp"
#include "rule/start.hpp"
#include "rule/stillness.hpp"
#include "rule/update.hpp"

namespace qcortex::QCORTEX_KERNEL {

/// Cuts the stream into windows, broadcasts its patches, and has the neurons update when the
/// schedule says.
template <class Policy>
class Layer final : public Learner {
 public:
  /// Only takes memory, so that an empty arena can measure it. `build` needs it zeroed.
  [[gnu::cold]] Layer(const Settings& settings, Arena& arena, int shares, Executor* executor,
                      Observer* observer)
      : rule_(settings, arena, observer),
        neurons_(rule_, arena, shares, executor),
        update_(neurons_, arena),
        squares_(neurons_, arena),
        stillness_(settings, arena) {}

  [[gnu::cold]] void build() {
    rule_.build_table();
    neurons_.build();
    squares_.build();
  }

  void present(std::span<const Patch> patches) override {
    while (!patches.empty()) {
      const auto part = patches.first(std::min<std::size_t>(patches.size(), window() - position_));
      patches = patches.subspan(part.size());
      stillness_.watch(part, position_);
      hear(part);
      neurons_.count_broadcasts(part.size(), rule_.inputs());
      neurons_.counters.patches += part.size();
      position_ += part.size();
      if (position_ == window()) end_window();
    }
    neurons_.gather_saturations();
  }

  void respond(std::span<const Patch> patches, std::int32_t* responses) override {
    const auto respond_on = [&](Bus& bus) {
      const auto audience = neurons_.playback_audience(neurons_.weights().front());
      const std::ptrdiff_t size = neurons_.size;
      for (std::size_t first = 0; first < patches.size(); first += block) {
        const auto part =
            patches.subspan(first, std::min<std::size_t>(block, patches.size() - first));
        bus.respond(part, audience, [&](int n, const std::int32_t* sums) {
          const int output = neurons_[n].output();
          const std::int32_t sign = output < 0 ? -1 : 1;
          std::int32_t* column = responses + first * size + std::max(output, ~output);
          for (std::size_t p = 0; p < part.size(); ++p) column[p * size] = sign * sums[p];
        });
      }
    };
    neurons_.on_buses(respond_on, worth_sharing(patches));
  }

  void randomise() override {
    draw_weights(neurons_);
    if (constrained()) update_.settle(true);
    neurons_.gather_saturations();
    neurons_.counters = {};
    neurons_.wake_all();
  }

  void set_weights(const std::int16_t* weights) override {
    for (int n = 0; n < neurons_.size; ++n) neurons_[n].set_weights(weights + n * rule_.inputs());
    neurons_.wake_all();
  }

  int admit(std::int16_t* samples, Use use) const override {
    return QCORTEX_KERNEL::admit(rule_, samples, use);
  }

  bool transfer(Archive& archive) override {
    bool sound = archive.fields(neurons_.counters, rule_.windows, position_) &&
                 position_ < window() &&
                 rule_.schedule.transfer(archive, rule_.settings, neurons_.counters.updates) &&
                 stillness_.transfer(archive);
    for (int n = 0; sound && n < neurons_.size; ++n) sound = neurons_[n].transfer(archive);
    for (Lateral& lateral : squares_.laterals()) sound = sound && lateral.transfer(archive);
    neurons_.wake_all();
    return sound;
  }

  const Settings& settings() const override { return rule_.settings; }
  const Counters& counters() const override { return neurons_.counters; }
  Synapse synapse(int neuron, int input) const override { return neurons_[neuron].synapse(input); }
  int output(int neuron) const override { return neurons_[neuron].output(); }
  void set_output(int neuron, int output) override { neurons_[neuron].set_output(output); }
  const Schedule& schedule() const override { return rule_.schedule; }
  Kind kind(int neuron) const override { return neurons_[neuron].shape().kind(); }
  const Moments& moments(int neuron) const override { return neurons_[neuron].shape().moments(); }

  std::int32_t lateral_weight(int neuron, int other) const override {
    return squares_.laterals().empty() ? 0 : squares_.laterals()[neuron].weight(other);
  }

 private:
  using Operand = OperandFor<Policy>;

  void hear(std::span<const Patch> patches) {
    const int position = static_cast<int>(position_);
    if constexpr (Policy::general) {
      if (squares_.active()) return squares_.hear(patches, position, worth_sharing(patches));
    }
    rule_.sensed = rule_.schedule.in_fine_phase(rule_.settings) ? INT32_MAX : Shape::sampled;
    const auto hear_on = [&](Bus& bus) {
      const auto react = [&bus, position, peak = rule_.drive_peak()](Neuron<Policy>& neuron,
                                                                     int first, std::int32_t* sums,
                                                                     int count, Operand* drives) {
        const int saturated = neuron.drive(sums, count, position + first, drives);
        if (saturated != 0) bus.saturations.responses += saturated;
        return count * peak;
      };
      bus.broadcast(patches, patches, neurons_.patch_audience(bus, position), react);
    };
    neurons_.on_buses(hear_on, worth_sharing(patches));
  }

  void end_window() {
    if (stillness_.moved() || window() == 1) {
      squares_.end_window();
      if (rule_.settings.adapt_polarity) {
        neurons_.on_buses([&](Bus& bus) {
          for (int n = bus.begin; n < bus.end; ++n) neurons_[n].end_window();
        });
      }
      if (++rule_.schedule.waited >= rule_.schedule.span) update();
    } else {
      rule_.schedule.waited = 0;
      for (int n = 0; n < neurons_.size; ++n) neurons_[n].forget_window();
      for (Lateral& lateral : squares_.laterals()) lateral.forget_window();
      ++neurons_.counters.still_windows;
    }
    position_ = 0;
    ++rule_.windows;
  }

  void update() {
    if (constrained()) {
      update_.under_constraint(rule_.schedule);
    } else if constexpr (Policy::general) {
      update_.under_penalty(rule_.schedule);
    }
    ++neurons_.counters.updates;
  }

  bool constrained() const { return rule_.settings.decorrelation == Decorrelation::constraint; }
  std::uint32_t window() const { return rule_.settings.window; }
  static bool worth_sharing(std::span<const Patch> patches) { return patches.size() >= 16; }

  Rule<Policy> rule_;
  Population<Policy> neurons_;
  Update<Policy> update_;
  std::conditional_t<Policy::general, Squares, NoSquares> squares_;
  Stillness stillness_;
  std::uint32_t position_ = 0;  ///< of the next patch in the window
};

}  // namespace qcortex::QCORTEX_KERNEL
