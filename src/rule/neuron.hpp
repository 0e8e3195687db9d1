#pragma once

#include <algorithm>
#include <cstdint>

#include "rule/dither.hpp"
#include "rule/penalty.hpp"
#include "rule/rprop.hpp"
#include "rule/rule.hpp"
#include "rule/shape.hpp"
#include "rule/trace.hpp"
#include "rule/weights.hpp"

namespace qcortex::QCORTEX_KERNEL {

struct NeuronMemory;

/// A linear neuron that learns from its own state and from what is broadcast.
///
///     respond      a = w . x            to each patch x,
///     accumulate   g += f'(a) x         so that its trace gathers its objective's gradient
///     step         w += step sign(g)    in an update, each synapse by its own step (RPROP)
///     settle       w -= (w . v) v / 2   for the weights v that each other neuron broadcasts
///
/// Playback is responding and accumulating too. The bus has a kernel form the products of both for
/// many neurons at once. update.hpp gives the order of the rest.
template <class Policy>
class Neuron {
 public:
  using Operand = OperandFor<Policy>;

  // Whatever rounds responses or moves weights returns how many of them saturated.

  /// Rounds its sums w . x for `count` patches, from `position` in the window on, to responses a.
  int respond(std::int32_t* sums, int count, int position, std::int16_t* responses);
  /// Responds, and gives the drives f'(a).
  int drive(std::int32_t* sums, int count, int position, Operand* drives);
  /// Adds `drive` x `carrier` to its trace. Returns how many additions saturated.
  int accumulate(std::int32_t drive, Patch carrier, const Terms& terms, int position);
  /// Whether none of these drives can saturate its trace, so that a kernel may accumulate for it.
  template <class Drive>
  [[gnu::always_inline]] bool make_room(const Drive* drives, int count, std::int32_t total,
                                        const Terms& terms) {
    return trace_.reserve(drives, count, total, terms);
  }
  /// Adapts each synapse's step to the sign of its trace, and moves by it.
  int step(Rprop rprop);
  /// Moves by half of the trace, which holds minus the others' weights, each times its response.
  int settle(int pass);
  /// Before each playback that starts from nothing.
  void clear_trace() { trace_.clear(); }

  // Under the constraint ------------------------------------------------------------------------

  /// Drops the part of the gradient that would only lengthen the weights. Returns the bits of the
  /// length of what is left, for the neurons to agree on one scale.
  int remove_radial_part();
  /// Publishes the gradient, less `shift` bits, and starts the playback from it.
  void publish_gradient(int shift);
  /// A sign says nothing of size. Part of what it left out is set aside for the next window,
  /// which makes the signs follow the gradient more closely, as in a sigma-delta converter.
  void set_carry_aside();
  /// After the layer has heard everyone's `excess` kurtosis.
  void choose_kind(std::int32_t excess) {
    shape_.choose_kind(excess, rule_.schedule, rule_.settings);
  }
  Constant mean_step() const;
  /// Starts the next window's trace from the carry, undoing the `shift` of `publish_gradient`.
  void take_up_carry(int shift);
  /// Multiplies the weights by `factor`, which is in WeightFormat and at most 1.
  int scale(std::int32_t factor, int pass);

  // Under the penalty ---------------------------------------------------------------------------

  /// Publishes its direction, and puts the terms that it knows alone in its trace.
  void publish_direction() {
    start_penalty(rule_.settings, weights_.values(), published(), trace_);
  }

  /// Adds the last term, from the sum of its squared correlations with the others.
  void finish_penalty(std::uint64_t squared_correlations) {
    add_radial_term(squared_correlations, published(), trace_);
  }

  // Starting, and between windows ---------------------------------------------------------------

  Neuron(const Rule<Policy>& rule, int index, const NeuronMemory& memory);

  /// Draws a random vector into its trace. start.hpp gives the order of these three.
  void draw_vector();
  /// Takes that vector's direction as its weights, and publishes it.
  Patch adopt_vector();
  /// Drops that vector's part along another's direction.
  void avoid(Patch direction) { trace_.project_out(direction); }

  /// Takes the nearest weights to `given` that its format allows.
  void set_weights(const std::int16_t* given);

  /// Gets ready for patches: `copy` is its row of the byte weights.
  [[gnu::flatten, gnu::noinline]] void wake(Operand* copy) const {
    weights_.copy_as_bytes(copy, rule_.stride());
  }

  /// The search needs quick answers. Later, a long memory keeps a stretch of speech from
  /// misleading.
  void end_window() { shape_.end_window(rule_.schedule.age < rule_.settings.anneal ? 4 : 6); }

  void forget_window() {
    trace_.clear();
    shape_.forget_window();
  }

  int index() const { return index_; }
  int output() const { return output_; }
  void set_output(int output) { output_ = static_cast<std::int16_t>(output); }
  const Shape& shape() const { return shape_; }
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

  int polarity() const { return shape_.kind() == Kind::flat ? -1 : 1; }
  bool cubic() const { return rule_.cubic(shape_.kind()); }
  /// A cubic drive is halved to fit its format, so its trace counts double.
  int boost() const { return cubic() ? 1 : 0; }

  int sum_fraction() const { return rule_.sum_fraction(shape_.kind()); }

  /// Takes note of the shape of its sums, and readies them for rounding.
  void sense(std::int32_t* sums, int count, int position);
  int round_responses(const std::int32_t* sums, int count, int position,
                      std::int16_t* responses) const;
  /// What `look_up` is a short cut for.
  int drive_in_steps(const std::int32_t* sums, int count, int position, Operand* drives) const;

  // The scratch row holds these in turn during an update, and byte weights between updates.
  std::int16_t* published() const { return scratch_; }
  std::int16_t* carry() const { return scratch_; }

  /// Each `pass` of an update has noise of its own.
  template <class Exact>
  int move(int pass, Exact exact) {
    const Random noise = rule_.window_noise(Draw::weight, index_).fork(pass);
    const int saturated =
        weights_.assign(rule_.formats.weight, noise, whole(rule_.stride()), exact);
    const int halvings = weights_.shorten(rule_.formats.weight.fraction, rule_.stride());
    for (int i = 0; i < halvings; ++i) rule_.note(Event::halved);
    return saturated + halvings;
  }

  Random response_noise(int position) const {
    if (rule_.formats.response.rounding != Rounding::stochastic) return Random(0);
    return rule_.window_noise(Draw::response, index_).after(position);
  }

  const Rule<Policy>& rule_;
  Weights weights_;
  StepAndSign* steps_;
  Trace trace_;
  std::int16_t* scratch_;
  std::int16_t index_;
  std::int16_t output_;
  Shape shape_;
};

// Learning ----------------------------------------------------------------------------------------

template <class Policy>
inline int Neuron<Policy>::respond(std::int32_t* sums, int count, int position,
                                   std::int16_t* responses) {
  sense(sums, count, position);
  return round_responses(sums, count, position, responses);
}

template <class Policy>
[[gnu::always_inline]] inline int Neuron<Policy>::drive(std::int32_t* sums, int count, int position,
                                                        Operand* drives) {
  if (position < rule_.sensed) sense(sums, count, position);
  const int shift = rule_.look_up_shift(shape_.kind());
  if (shift != 0 && look_up(rule_.table, sums, count, shift, largest(rule_.formats.response),
                            drives)) [[likely]] {
    return 0;
  }
  return drive_in_steps(sums, count, position, drives);
}

template <class Policy>
[[gnu::noinline]] void Neuron<Policy>::sense(std::int32_t* sums, int count, int position) {
  if (position < Shape::sampled && rule_.settings.adapt_polarity) {
    shape_.listen(sums, std::min(count, Shape::sampled - position), rule_.sum_fraction());
  }
  if (rule_.schedule.in_fine_phase(rule_.settings)) {
    dither(sums, count, position, sum_fraction() - rule_.formats.response.fraction);
  }
}

template <class Policy>
[[gnu::flatten]] inline int Neuron<Policy>::round_responses(const std::int32_t* sums, int count,
                                                            int position,
                                                            std::int16_t* responses) const {
  const int saturated = quantise(
      rule_.formats.response, sum_fraction(), response_noise(position), ragged(count),
      [=](auto p) { return read(sums, p); }, [=](auto p, auto raw) { write(responses, p, raw); });
  rule_.show(Stage::response, index_, position, count, rule_.formats.response.fraction,
             [=](int p) { return responses[p]; });
  return saturated;
}

template <class Policy>
[[gnu::flatten, gnu::noinline]] int Neuron<Policy>::drive_in_steps(
    const std::int32_t* sums, int count, int position, Operand* __restrict drives) const {
  std::int16_t responses[block];
  const int saturated = round_responses(sums, count, position, responses);
  const int fraction = rule_.formats.response.fraction;
  const Format drive = rule_.settings.formats.drive;
  if (cubic()) {
    quantise(
        Format{drive.bits, drive.fraction}, cube_fraction, Random(0), count,
        [&](auto p) { return cube_slope(read(responses, p), fraction); },
        [=](auto p, auto raw) { write(drives, p, raw); });
  } else {
    const Operand* centre = rule_.table.centre;
    for (int p = 0; p < count; ++p) drives[p] = centre[responses[p]];
  }
  rule_.show(Stage::drive, index_, position, count, drive.fraction,
             [=](int p) { return drives[p]; });
  return saturated;
}

template <class Policy>
inline int Neuron<Policy>::accumulate(std::int32_t drive, Patch carrier, const Terms& terms,
                                      int position) {
  const bool noisy = Policy::general && terms.format.rounding == Rounding::stochastic;
  const Random noise = noisy ? rule_.window_noise(Draw::trace, index_).fork(position) : Random(0);
  return trace_.add_saturating<Policy::general>(drive, carrier, rule_.inputs(), terms, noise);
}

template <class Policy>
[[gnu::flatten, gnu::noinline]] int Neuron<Policy>::step(const Rprop rprop) {
  const Random noise = rule_.window_noise(Draw::step, index_);
  const int spare = wide_fraction - rule_.formats.step.fraction;
  const std::int32_t* gradient = trace_.values();
  StepAndSign* steps = steps_;
  return with_rounding(rule_.formats.step, Rprop::factor_fraction, noise, [&](auto round) {
    return move(0, [=](auto i, auto weight) {
      const auto round_step = [=](auto scaled) { return round(scaled, i); };
      auto synapse = read(steps, i);
      const auto change = rprop.adapt(synapse, sign(read(gradient, i)), round_step);
      write(steps, i, synapse);
      return widen(weight) + (change << spare);
    });
  });
}

template <class Policy>
[[gnu::flatten, gnu::noinline]] int Neuron<Policy>::settle(int pass) {
  static_assert(overlap_fraction + WeightFormat::fraction + 1 == wide_fraction);
  return move(pass, [push = trace_.values()](auto i, auto weight) {
    return widen(weight) + saturate_seldom(i, read(push, i), 1 << 30);
  });
}

template <class Policy>
inline int Neuron<Policy>::remove_radial_part() {
  trace_.project_out(weights_.values(), polarity());
  constexpr int coarse = 5;  // 2^10 squares under 2^52 each fit in 64 bits
  const std::int32_t* values = trace_.values();
  std::int64_t squares = 0;
  sweep(whole(rule_.stride()), [&](auto i) {
    const auto size = magnitude(read(values, i)) >> coarse;
    add_products(squares, size, size);
  });
  return (static_cast<int>(std::bit_width(static_cast<std::uint64_t>(squares))) + 1) / 2 + coarse +
         boost();
}

template <class Policy>
[[gnu::flatten, gnu::noinline]] void Neuron<Policy>::publish_gradient(int shift) {
  shift -= boost();
  // The bits below the one that decides the rounding go first, so that adding a half cannot
  // overflow.
  const int up = std::max(-shift, 0);
  const int last = shift > 0 ? 1 : 0;
  const int first = shift + up - last;
  trace_.fill_lanes(widen(1 << 15),
                    [=, row = published(), factor = 1 << up](auto i, auto gradient) {
                      const auto shortened = round_shift((gradient >> first) * factor, last);
                      write(row, i, shortened);
                      return widen(shortened);
                    });
}

template <class Policy>
[[gnu::flatten, gnu::noinline]] void Neuron<Policy>::set_carry_aside() {
  const std::int32_t* gradient = trace_.values();
  const auto row = whole(rule_.stride());
  std::uint32_t total = 0;  // of 2^10 values under 2^17
  sweep(row, [&](auto i) { add_up(total, magnitude(narrow(read(gradient, i)))); });
  const std::int32_t spent = 3 * static_cast<std::int32_t>(total) / (2 * rule_.inputs());
  const std::int32_t share = static_cast<std::int32_t>(rule_.settings.carry >> 16);
  std::int16_t* kept = carry();
  sweep(row, [=](auto i) {
    const auto whole_gradient = read(gradient, i);
    const auto left = narrow(whole_gradient) - sign(whole_gradient) * spent;
    write(kept, i,
          saturate_seldom(i, round_shift(left * share, constant_fraction - 16), INT16_MAX));
  });
}

template <class Policy>
[[gnu::flatten, gnu::noinline]] void Neuron<Policy>::take_up_carry(int shift) {
  shift -= boost();
  const int up = std::max(shift, 0);
  const int down = up - shift;
  const std::int32_t limit =
      std::min<std::int32_t>(largest(rule_.settings.formats.trace) >> up, INT16_MAX);
  trace_.fill_lanes(limit << up, [=, kept = carry(), factor = polarity() << up](auto i, auto) {
    return round_shift(saturate_seldom(i, read(kept, i), limit) * factor, down);
  });
}

template <class Policy>
[[gnu::flatten]] inline Constant Neuron<Policy>::mean_step() const {
  std::uint32_t total = 0;
  sweep(ragged(rule_.inputs()), [&](auto i) { add_up(total, step_of(read(steps_, i))); });
  return total / rule_.inputs() << (constant_fraction - rule_.formats.step.fraction);
}

template <class Policy>
[[gnu::flatten]] inline int Neuron<Policy>::scale(std::int32_t factor, int pass) {
  return move(pass, [=](auto, auto weight) { return weight * factor; });
}

// Memory, starting and saving ---------------------------------------------------------------------

/// A neuron's own slices of the layer's memory, one padded row each.
struct NeuronMemory {
  std::int16_t* weights;
  StepAndSign* steps;
  std::int32_t* trace;
  std::int16_t* scratch;
};

template <class Policy>
inline Neuron<Policy>::Neuron(const Rule<Policy>& rule, int index, const NeuronMemory& memory)
    : rule_(rule),
      weights_(memory.weights),
      steps_(memory.steps),
      trace_(memory.trace, rule.stride()),
      scratch_(memory.scratch),
      index_(static_cast<std::int16_t>(index)),
      output_(index_) {
  const Settings& settings = rule.settings;
  std::fill_n(steps_, rule.stride(),
              step_and_sign(raw_step(settings.first_step, settings.formats.step), 0));
}

template <class Policy>
[[gnu::flatten]] inline void Neuron<Policy>::set_weights(const std::int16_t* given) {
  auto format = rule_.formats.weight;
  if constexpr (Policy::general) format.rounding = Rounding::nearest;
  weights_.assign(format, Random(0), rule_.inputs(),
                  [=](int i, std::int32_t) { return widen(read(given, i)); });
  weights_.shorten(format.fraction, rule_.inputs());
}

template <class Policy>
[[gnu::cold]] inline void Neuron<Policy>::draw_vector() {
  constexpr int drawn_bits = 21;
  trace_.fill(
      [inputs = rule_.inputs(), noise = rule_.noise(Draw::start, index_)](int i, std::int32_t) {
        return i < inputs ? static_cast<std::int32_t>(noise.at(i)) >> (32 - drawn_bits) | 1 : 0;
      });
}

template <class Policy>
[[gnu::cold]] inline Patch Neuron<Policy>::adopt_vector() {
  constexpr int inverse_fraction = 44;
  const std::int32_t* drawn = trace_.values();
  std::uint64_t squares = 0;
  for (int i = 0; i < rule_.inputs(); ++i) squares += std::int64_t{drawn[i]} * drawn[i];
  const std::int64_t inverse = (std::int64_t{1} << inverse_fraction) / (root(squares) + 1);
  std::int16_t* direction = published();
  for (int i = 0; i < rule_.stride(); ++i) {
    direction[i] =
        saturate16(round_shift(drawn[i] * inverse, inverse_fraction - WeightFormat::fraction));
  }
  set_weights(direction);
  trace_.clear();
  return direction;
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
         shape_.transfer(archive) && (archive.version == 1 || archive.fields(output_)) &&
         std::max<int>(output_, ~output_) < rule_.settings.neurons;
}

}  // namespace qcortex::QCORTEX_KERNEL
