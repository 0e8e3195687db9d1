#pragma once

#include <algorithm>
#include <cstdint>

#include "rule/penalty.hpp"
#include "rule/polarity.hpp"
#include "rule/rprop.hpp"
#include "rule/rule.hpp"
#include "rule/trace.hpp"
#include "rule/weights.hpp"

namespace qcortex::QCORTEX_KERNEL {

struct NeuronMemory;

/// A linear neuron that learns from its own state and from what is broadcast.
///
///     for each patch x      a = w . x             it responds,
///                           g += f'(a) x          and its trace gathers its objective's gradient
///     after each window     w += step sign(g)     each synapse by a step of its own (RPROP)
///     to keep apart         w -= (w . v) v / 2    for the weights v that each other one broadcasts
///
/// Patches and playback need the same two operations, respond and accumulate. The kernels do those
/// for many neurons at once. update.hpp gives the order of the rest.
template <class Policy>
class Neuron {
 public:
  using Operand = typename Policy::Operand;

  // Whatever rounds responses or moves weights returns how many of them saturated.

  /// Turns its responses to `count` patches, from `position` in the window on, into drives f'(a).
  int drive(const std::int32_t* sums, int count, int position, Operand* drives);
  /// Where the kernels add drive x what it hears.
  Trace& trace() { return trace_; }
  /// Adapts each synapse's step to the sign of its trace, and moves by it.
  int step(Rprop rprop, Random step_noise, Random weight_noise);
  /// Moves by half of the trace, which holds minus the others' weights, each times its response.
  int settle(Random noise);

  // Under the constraint ------------------------------------------------------------------------

  /// Drops the part of the gradient that would only lengthen the weights. Returns the bits of the
  /// length of what is left, for the neurons to agree on one scale.
  int remove_radial_part();
  /// Puts the gradient, less `shift` bits, in its voice, and starts the playback from it.
  void voice_gradient(int shift);
  /// A sign says nothing of size. Part of what it left out is set aside for the next window,
  /// which makes the signs follow the gradient more closely, as in a sigma-delta converter.
  void set_carry_aside();
  /// Starts the next window's trace from the carry, undoing the `shift` of `voice_gradient`.
  void take_up_carry(int shift);
  /// Multiplies the weights by `factor`, which is in WeightFormat and at most 1.
  int scale(std::int32_t factor, Random noise);

  // Under the penalty ---------------------------------------------------------------------------

  /// Puts its direction in its voice, and the terms that it knows alone in its trace.
  void voice_direction() { start_penalty(rule_.settings, weights_.values(), voice_, trace_); }

  /// Adds the last term, from the sum of its squared correlations with the others.
  void finish_penalty(std::uint64_t squared_correlations) {
    add_radial_term(squared_correlations, voice_, trace_);
  }

  // Starting, and between windows ---------------------------------------------------------------

  Neuron(const Rule<Policy>& rule, int index, const NeuronMemory& memory);

  /// Takes the nearest weights to `given` that its format allows.
  void set_weights(const std::int16_t* given);

  /// Gets ready for patches: `copy` is its row of the byte weights.
  [[gnu::flatten]] void wake(Operand* copy) const { weights_.copy_as_bytes(copy, rule_.stride()); }

  void forget_window() {
    trace_.clear();
    polarity_.forget_window();
  }

  int round_responses(const std::int32_t* sums, int count, int position,
                      std::int16_t* responses) const;
  int polarity() const { return polarity_.value(); }
  Synapse synapse(int input) const;
  bool transfer(Archive& archive);

 private:
  template <class Value>
  static Value widen(Value value) {
    return value << WeightFormat::fraction;
  }
  template <class Value>
  static Value narrow(Value value) {
    return rescale(value, WeightFormat::fraction);
  }

  template <class Exact>
  int move(Random noise, Exact exact) {
    return weights_.assign(rule_.formats.weight, noise, whole(rule_.stride()), rule_.stride(),
                           exact);
  }

  Random response_noise(int position) const {
    if (rule_.formats.response.rounding != Rounding::stochastic) return Random(0);
    return rule_.window_noise(Draw::response, index_).after(position);
  }

  const Rule<Policy>& rule_;
  Weights weights_;
  StepAndSign* steps_;
  Trace trace_;
  std::int16_t* voice_;
  int index_;
  Polarity polarity_;
};

// Learning ----------------------------------------------------------------------------------------

template <class Policy>
inline int Neuron<Policy>::drive(const std::int32_t* sums, int count, int position,
                                 Operand* drives) {
  const int sampled = rule_.settings.adapt_polarity ? Polarity::sampled - position : 0;
  if (sampled > 0 || rule_.observed()) {
    std::int16_t responses[block];
    round_responses(sums, rule_.observed() ? count : std::min(sampled, count), position, responses);
    if (sampled > 0) polarity_.listen(responses, std::min(sampled, count));
  }
  return activate(rule_.formats.response, rule_.sum_fraction(), response_noise(position), sums,
                  count, rule_.table, drives);
}

template <class Policy>
[[gnu::flatten]] inline int Neuron<Policy>::step(const Rprop rprop, Random step_noise,
                                                 Random weight_noise) {
  const int spare = wide_fraction - rule_.formats.step.fraction;
  const std::int32_t* gradient = trace_.values();
  StepAndSign* steps = steps_;
  return with_rounding(rule_.formats.step, Rprop::factor_fraction, step_noise, [&](auto round) {
    return move(weight_noise, [=](auto i, auto weight) {
      const auto round_step = [=](auto scaled) { return round(scaled, i); };
      auto synapse = read(steps, i);
      const auto change = rprop.adapt(synapse, sign(read(gradient, i)), round_step);
      write(steps, i, synapse);
      return widen(weight) + (change << spare);
    });
  });
}

template <class Policy>
[[gnu::flatten]] inline int Neuron<Policy>::settle(Random noise) {
  static_assert(overlap_fraction + WeightFormat::fraction + 1 == wide_fraction);
  return move(noise, [push = trace_.values()](auto i, auto weight) {
    return widen(weight) + saturate(read(push, i), 1 << 30);
  });
}

template <class Policy>
inline int Neuron<Policy>::remove_radial_part() {
  if (rule_.settings.adapt_polarity) polarity_.end_window(rule_.inputs());
  trace_.project_out(weights_.values(), polarity_.value());
  constexpr int coarse = 5;  // 2^10 squares under 2^52 each fit in 64 bits
  const std::int32_t* values = trace_.values();
  std::int64_t squares = 0;
  sweep(whole(rule_.stride()), [&](auto i) {
    const auto size = magnitude(read(values, i)) >> coarse;
    add_products(squares, size, size);
  });
  return (static_cast<int>(std::bit_width(static_cast<std::uint64_t>(squares))) + 1) / 2 + coarse;
}

template <class Policy>
[[gnu::flatten]] inline void Neuron<Policy>::voice_gradient(int shift) {
  trace_.fill_lanes([=, voice = voice_](auto i, auto gradient) {
    const auto voiced = rescale(gradient, shift);
    write(voice, i, voiced);
    return widen(voiced);
  });
}

template <class Policy>
[[gnu::flatten]] inline void Neuron<Policy>::set_carry_aside() {
  const std::int32_t* gradient = trace_.values();
  const auto row = whole(rule_.stride());
  std::uint32_t total = 0;  // of 2^10 values under 2^17
  sweep(row, [&](auto i) { add_up(total, magnitude(narrow(read(gradient, i)))); });
  const std::int32_t spent = 3 * static_cast<std::int32_t>(total) / (2 * rule_.inputs());
  const std::int32_t share = static_cast<std::int32_t>(rule_.settings.carry >> 16);
  std::int16_t* voice = voice_;
  sweep(row, [=](auto i) {
    const auto whole_gradient = read(gradient, i);
    const auto left = narrow(whole_gradient) - sign(whole_gradient) * spent;
    write(voice, i, saturate(round_shift(left * share, constant_fraction - 16), INT16_MAX));
  });
}

template <class Policy>
[[gnu::flatten]] inline void Neuron<Policy>::take_up_carry(int shift) {
  const std::int32_t limit = largest(rule_.settings.formats.trace) >> std::max(shift, 0);
  trace_.fill_lanes([=, carry = voice_, polarity = polarity_.value()](auto i, auto) {
    return rescale(polarity * saturate(read(carry, i), limit), -shift);
  });
}

template <class Policy>
[[gnu::flatten]] inline int Neuron<Policy>::scale(std::int32_t factor, Random noise) {
  return move(noise, [=](auto, auto weight) { return weight * factor; });
}

// Memory, starting and saving ---------------------------------------------------------------------

/// A neuron's own slices of the layer's memory, one padded row each.
struct NeuronMemory {
  std::int16_t* weights;
  StepAndSign* steps;
  std::int32_t* trace;
  std::int16_t* voice;  ///< what it broadcasts during an update, and scratch at other times
};

template <class Policy>
inline Neuron<Policy>::Neuron(const Rule<Policy>& rule, int index, const NeuronMemory& memory)
    : rule_(rule),
      weights_(memory.weights),
      steps_(memory.steps),
      trace_(memory.trace, rule.stride()),
      voice_(memory.voice),
      index_(index) {
  const Settings& settings = rule.settings;
  std::fill_n(steps_, rule.stride(),
              step_and_sign(raw_step(settings.first_step, settings.formats.step), 0));
}

template <class Policy>
[[gnu::flatten]] inline void Neuron<Policy>::set_weights(const std::int16_t* given) {
  auto format = rule_.formats.weight;
  if constexpr (Policy::general) format.rounding = Rounding::nearest;
  weights_.assign(format, Random(0), rule_.inputs(), rule_.inputs(),
                  [=](int i, std::int32_t) { return widen(read(given, i)); });
}

template <class Policy>
[[gnu::flatten]] inline int Neuron<Policy>::round_responses(const std::int32_t* sums, int count,
                                                            int position,
                                                            std::int16_t* responses) const {
  const int saturated = quantise(
      rule_.formats.response, rule_.sum_fraction(), response_noise(position), ragged(count),
      [=](auto p) { return read(sums, p); }, [=](auto p, auto raw) { write(responses, p, raw); });
  rule_.show(Stage::response, index_, position, count, rule_.formats.response.fraction,
             [=](int p) { return responses[p]; });
  return saturated;
}

template <class Policy>
inline Synapse Neuron<Policy>::synapse(int input) const {
  return {weights_.values()[input], static_cast<std::int16_t>(step_of(steps_[input])),
          static_cast<std::int8_t>(last_sign_of(steps_[input])), trace_.values()[input]};
}

template <class Policy>
inline bool Neuron<Policy>::transfer(Archive& archive) {
  const int inputs = rule_.inputs();
  const std::int32_t ceiling = raw_step(rule_.settings.ceiling, rule_.settings.formats.step);
  const auto sound = [=](StepAndSign s) { return step_of(s) <= ceiling && last_sign_of(s) <= 1; };
  return weights_.transfer(archive, inputs) && archive.row(steps_, inputs) &&
         std::ranges::all_of(steps_, steps_ + inputs, sound) &&
         trace_.transfer(archive, inputs, largest(rule_.settings.formats.trace)) &&
         polarity_.transfer(archive);
}

}  // namespace qcortex::QCORTEX_KERNEL
