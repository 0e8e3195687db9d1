#pragma once

#include <algorithm>
#include <cstdint>
#include <span>

#include "rule/population.hpp"

namespace qcortex::QCORTEX_KERNEL {

/// What one neuron tells the others in a round of an update.
struct Report {
  std::uint64_t squares;  ///< the sum of its squared overlaps
  std::uint32_t sizes;    ///< the sum of their magnitudes
  std::int16_t excess;    ///< its kurtosis less 3, or `unjudged`
  std::int8_t gradient_bits;
  bool restless;

  static constexpr std::int16_t unjudged = INT16_MIN;
};

/// The order of events in an update. Neurons learn of each other only by playback and
/// through the largest or the sum of their reports.
template <class Policy>
class Update {
 public:
  Update(Population<Policy>& neurons, Arena& arena)
      : neurons_(neurons), rule_(neurons.rule), reports_(arena.take<Report>(neurons.size)) {}

  void under_constraint(Schedule& schedule) {
    neurons_.each([&](int n, Bus&) {
      neurons_.show(Stage::trace, n, trace_fraction(), &Synapse::trace);
      reports_[n].gradient_bits = static_cast<std::int8_t>(neurons_[n].remove_radial_part());
    });
    // Gradients are played back about 2^12 long, and always under 2^15.
    constexpr int played_bits = 12;
    const int shift = std::max<int>(most(&Report::gradient_bits) - played_bits, -4);
    const int fraction = trace_fraction() - shift + WeightFormat::fraction;
    neurons_.each([&](int n, Bus&) {
      neurons_[n].publish_gradient(shift);
      neurons_.show(Stage::tangent, n, fraction, &Synapse::trace);
    });
    // g_i -= (w_i . g_j) w_j, which leaves the part of the gradient that keeps them orthonormal.
    play(neurons_.published(), neurons_.weights(), neurons_.weights(), {WeightFormat::fraction, 0});
    step(fraction);
    settle(std::uint64_t{schedule.age} + 1 >= rule_.settings.anneal);
    schedule.advance(rule_.settings, survey(shift + played_bits));
    neurons_.each([&](int n, Bus& bus) {
      if (reports_[n].excess != Report::unjudged) neurons_[n].choose_kind(reports_[n].excess);
      neurons_[n].take_up_carry(shift);
      finish(n, bus);
    });
  }

  void under_penalty(Schedule& schedule) {
    neurons_.each([&](int n, Bus&) {
      neurons_.show(Stage::trace, n, trace_fraction(), &Synapse::trace);
      neurons_[n].publish_direction();
    });
    play(neurons_.published(), neurons_.published(), neurons_.published(), overlaps);
    neurons_.each([&](int n, Bus&) { neurons_[n].finish_penalty(reports_[n].squares); });
    step(penalty_fraction);
    schedule.advance(rule_.settings, {});
    neurons_.each([&](int n, Bus& bus) { finish(n, bus); });
  }

  /// Brings the weights back to orthonormal: w_i -= (w_i . w_j - [i = j]) w_j / 2. A round squares
  /// the overlaps, so one is enough unless an update threw the weights far. A result that may be
  /// `final` is held to more. The traces must be clear, and are left so.
  void settle(bool final) {
    const std::uint64_t far = final ? 512 * 512 : 4096 * 4096;  // overlaps 1/16 or 1/2 long
    // A row of W W' that sums to 2.5: the rounds diverge from 3.
    constexpr std::uint32_t crowded = 5 << (overlap_fraction - 1);
    constexpr int most_rounds = 24;
    for (int round = 0; round < most_rounds; ++round) {
      play(neurons_.weights(), neurons_.weights(), neurons_.weights(), overlaps);
      const bool near = most(&Report::squares) <= far;
      const std::uint32_t row_sum = most(&Report::sizes) + (1 << overlap_fraction);
      const bool shrink = !near && round == 0 && row_sum > crowded;
      const auto factor =
          static_cast<std::int32_t>(shrink ? root((crowded << 16) / row_sum) << 6 : 0);
      neurons_.each([&](int n, Bus& bus) {
        bus.saturations.weights +=
            shrink ? neurons_[n].scale(factor, round + 1) : neurons_[n].settle(round + 1);
        neurons_[n].clear_trace();
        neurons_.show(Stage::settling, n, WeightFormat::fraction, &Synapse::weight);
      });
      if (shrink) rule_.note(Event::crowded);
      if (near) return;
      ++neurons_.counters.guard_rounds;
    }
  }

 private:
  /// How a response to playback becomes a drive: less `own` if the neuron hears itself, negated,
  /// and `shift` bits shorter.
  struct Answer {
    int shift;
    std::int32_t own;
  };

  static constexpr Answer overlaps{wide_fraction - overlap_fraction, 1 << wide_fraction};

  /// Each neuron broadcasts a probe and a carrier, and responds with its row of `responders`.
  void play(std::span<const Patch> probes, std::span<const Patch> carriers,
            std::span<const Patch> responders, Answer answer) {
    const auto react = [=, this](const Neuron<Policy>& neuron, int first, std::int32_t* sums,
                                 int count, std::int16_t* drives) {
      const int n = neuron.index();
      if (n >= first && n < first + count) sums[n - first] -= answer.own;
      if (first == 0) reports_[n].squares = reports_[n].sizes = 0;
      const std::int32_t total = oppose(sums, count, answer.shift, drives, reports_[n]);
      rule_.show(Stage::overlap, n, first, count, wide_fraction - answer.shift,
                 [=](int j) { return -drives[j]; });
      return total;
    };
    neurons_.on_buses([&](Bus& bus) {
      bus.broadcast(probes, carriers, neurons_.playback_audience(responders.front()), react);
    });
    neurons_.count_broadcasts(neurons_.size, rule_.inputs());
  }

  /// Turns responses to playback into drives, adds them to `report`, and returns their total size.
  [[gnu::flatten, gnu::noinline]] static std::int32_t oppose(const std::int32_t* sums, int count,
                                                             int shift, std::int16_t* drives,
                                                             Report& report) {
    auto squares = static_cast<std::int64_t>(report.squares);
    std::uint32_t sizes = 0;
    const std::int32_t bias = (1 << (shift - 1)) - 1;  // gives -round_shift(sum, shift)
    sweep(ragged(count), [&](auto j) {
      const auto drive = saturate_seldom(j, (bias - read(sums, j)) >> shift, INT16_MAX);
      write(drives, j, drive);
      add_products(squares, drive, drive);
      add_up(sizes, magnitude(drive));
    });
    report.squares = squares;
    report.sizes += sizes;
    return static_cast<std::int32_t>(sizes);
  }

  void step(int gradient_fraction) {
    const Rprop rprop(rule_.settings, step_floor(rule_.settings, rule_.schedule.age));
    const bool fine = rule_.schedule.in_fine_phase(rule_.settings);
    const Constant restless_step = rule_.schedule.restless_step(rule_.settings);
    neurons_.each([&](int n, Bus& bus) {
      Neuron<Policy>& neuron = neurons_[n];
      neurons_.show(Stage::gradient, n, gradient_fraction, &Synapse::trace);
      bus.saturations.weights += neuron.step(rprop);
      neurons_.show(Stage::step, n, rule_.formats.step.fraction, &Synapse::step);
      neurons_.show(Stage::moved, n, WeightFormat::fraction, &Synapse::weight);
      neuron.set_carry_aside();
      neuron.clear_trace();
      reports_[n].excess = neuron.shape().excess(rule_.settings).value_or(Report::unjudged);
      reports_[n].restless = fine && neuron.mean_step() > restless_step;
    });
  }

  Survey survey(int gradient_bits) const {
    Survey all{.gradient_bits = gradient_bits};
    for (const Report& report : std::span(reports_, neurons_.size)) {
      if (report.excess != Report::unjudged) rule_.schedule.count(all, report.excess);
      all.restless += report.restless ? 1 : 0;
    }
    return all;
  }

  void finish(int n, const Bus& bus) {
    neurons_.wake(n, bus);
    neurons_.show(Stage::settled, n, WeightFormat::fraction, &Synapse::weight);
    neurons_.show(Stage::carry, n, trace_fraction(), &Synapse::trace);
  }

  template <class Value>
  Value most(Value Report::*field) const {
    Value greatest = 0;
    for (int n = 0; n < neurons_.size; ++n) greatest = std::max(greatest, reports_[n].*field);
    return greatest;
  }

  int trace_fraction() const { return rule_.settings.formats.trace.fraction; }

  Population<Policy>& neurons_;
  const Rule<Policy>& rule_;
  Report* reports_;
};

}  // namespace qcortex::QCORTEX_KERNEL
