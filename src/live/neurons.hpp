#pragma once

#include <algorithm>
#include <bit>
#include <cstdint>
#include <span>

#include "live/channel.hpp"
#include "live/shape.hpp"
#include "live/synapses.hpp"
#include "qcortex/random.hpp"

namespace qcortex::QCORTEX_KERNEL::live {

/// One layer of neurons that both whiten and separate.
///
///     for each sample x     y = w . x              each responds, and hears the others' y
///                           g_j += f(y) y_j        it gathers a gradient for each other neuron j
///     after each window     w -= e_j w_j           from the weights that each j plays back
///
/// What g_j shares with neuron j's gradient for this one is their correlation, and e_j removes it:
/// that is settling, on measured overlaps. What differs turns the pair towards their sources.
///
/// Each neuron also learns its pattern, the part of x that its response stands for.
class Neurons {
 public:
  /// What a neuron knows of its source.
  struct Source {
    Shape shape;
    std::int32_t sparseness;
    std::int32_t flat;  ///< 1 while it seeks a source that is flatter than a Gaussian
  };

  Neurons(const Sizes& sizes, Arena& arena)
      : weights(sizes, arena),
        patterns(sizes, arena),
        sources(arena.take<Source>(sizes.neurons)),
        sizes_(sizes),
        length_(sizes.neurons + sizes.channels),
        bus_(Bus::Memory::take<std::int16_t>(arena, length_)),
        samples_(arena.take<std::int16_t>(run() * length_)),
        responses_(arena.take<std::int16_t>(sizes.neurons * block)),
        units_(arena.take<std::int32_t>(3 * sizes.channels)),
        heard_(arena.take<Shape>(sizes.neurons)),
        traces_(arena.take<std::int32_t>(sizes.neurons * padded(length_))),
        gradients_(arena.take<std::int16_t>(2 * sizes.pairs())),
        changes_(arena.take<std::int32_t>(2 * sizes.pairs())) {}

  /// Broadcasts a window of raw samples, which `noise` dithers.
  void hear(const std::int32_t* raw, const Channel* channels, const Extent* extents, Random noise) {
    choose_units(channels, extents);
    weights.publish();
    std::fill_n(traces_, sizes_.neurons * padded(length_), 0);
    std::fill_n(heard_, sizes_.neurons, Shape{});
    energy_ = chorus_heard_ = 0;
    linear_ = true;
    in_runs(0, sizes_.window, run(), [&](int first, int /*count*/) {
      const int skipped = first * sizes_.channels;
      centre(raw + skipped, noise.after(skipped));
      respond();
      exchange();
      drive();
      accumulate();
    });
    for (Shape& shape : std::span(heard_, sizes_.neurons)) {
      shape = {shape.size << (8 - sizes_.window_bits), shape.power << (8 - sizes_.window_bits)};
    }
  }

  /// Of the window that was heard.
  Shape heard(int n) const { return heard_[n]; }
  /// The same window's mean y^2 before the contrast limit, with 13 fraction bits.
  std::int32_t power() const {
    return static_cast<std::int32_t>(energy_ >> sizes_.window_bits) / sizes_.neurons;
  }
  /// From `step` on: neurons x neurons, where about 1200 stands for 1, and the transpose.
  std::int16_t* gradients() const { return gradients_; }
  std::int16_t* mirrored() const { return gradients_ + sizes_.pairs(); }

  /// Whether every neuron's gain has grown to give it a variance of at least 1/4.
  bool white() const {
    const auto weak = [](const Source& source) {
      return source.shape.power < Shape::unit_power / 4;
    };
    return std::none_of(sources, sources + sizes_.neurons, weak);
  }

  /// Learns from the window that was heard. Shapes are averaged over about `experience` windows.
  void step(std::int32_t age, std::int32_t experience) {
    const int slowness = std::clamp(width(experience) - 1, 0, 8);
    chorus += ((chorus_heard_ << (8 - sizes_.window_bits)) - chorus) >> slowness;
    for (int n = 0; n < sizes_.neurons; ++n) {
      Source& source = sources[n];
      source.shape.follow(heard_[n], slowness);
      source.sparseness = source.shape.sparseness();
      source.flat = source.sparseness < -16 && age >= 16 ? 1 : 0;
    }
    read_gradients();
    const int fraction = plan_changes(age);
    step_patterns(fraction);
    weights.play(changes_, fraction, bus_, traces_);
  }

  /// Doubles the weights on one channel if `octave` is 1, and halves them if it is -1.
  void scale_channel(int channel, int octave) {
    weights.scale_column(channel, octave);
    patterns.scale_column(channel, -octave);
  }

  Synapses weights;
  Synapses patterns;
  Source* const sources;
  std::int64_t chorus = 0;  ///< the mean of (sum of all |y|)^2, kept as a Shape's power is

 private:
  static constexpr int drive_fraction = 6;

  /// The samples in one broadcast, which divide a window. On a small kernel it is a constant.
  int run() const {
    constexpr int most = std::bit_floor(unsigned{block});
    return most <= live_window(1) ? most : std::min(most, sizes_.window);
  }

  /// Samples are broadcast in their channels' units, less as many bits as this window's peak needs.
  void choose_units(const Channel* channels, const Extent* extents) {
    const int count = sizes_.channels;
    std::int32_t* centres = units_ + count;
    excess_ = 0;
    for (int i = 0; i < count; ++i) {
      centres[i] = channels[i].learning_centre(extents[i]);
      const std::int64_t peak = extents[i].reach(centres[i]) << 3 >> (channels[i].exponent + 3);
      // With room for the dither and for rounding.
      excess_ = std::max(excess_, width(peak + (peak >> 8) + 8) - sizes_.operand_bits);
    }
    for (int i = 0; i < count; ++i) {
      const int shift = channels[i].exponent + excess_ - 4;
      const int down = std::clamp(shift, 0, 31);
      units_[i] = down;
      centres[i] >>= down;
      units_[2 * count + i] = std::max(-shift, 0);
    }
  }

  /// The dither of +-4 units gives every direction some power, so that a dead or dependent channel
  /// raises no gain beyond 1/2.
  [[gnu::noinline]] void centre(const std::int32_t* raw, Random noise) {
    const int count = run();
    const int channels = sizes_.channels;
    const std::int32_t* down = units_;
    const std::int32_t* centres = units_ + channels;
    const std::int32_t* up = units_ + 2 * channels;
    const int dither_shift = std::min(25 + excess_, 31);

    std::int16_t* x = samples_ + sizes_.neurons;
    for (int p = 0; p < count; ++p, raw += channels, x += length_, noise = noise.after(channels)) {
      for (int i = 0; i < channels; ++i) {
        const std::int32_t fine = ((raw[i] >> down[i]) - centres[i]) << up[i];
        x[i] = static_cast<std::int16_t>(round_shift(fine + (draw(noise, i) >> dither_shift), 4));
      }
    }
  }

  [[gnu::flatten, gnu::noinline]] void respond() {
    const int count = run();
    Patch probes[block];
    for (int p = 0; p < count; ++p) probes[p] = samples_ + p * length_ + sizes_.neurons;
    const Broadcast<std::int16_t> samples(bus_.panel, sizes_.channels, {probes, probes + count},
                                          {});
    in_runs(0, sizes_.neurons, group, [&](int leader, int members) {
      samples.respond(weights.published(leader), padded(sizes_.channels), members, bus_.sums);
      for (int n = 0; n < members; ++n) {
        const int fraction = LiveStart::weight_fraction - weights.shift(leader + n) - excess_;
        std::int16_t* y = responses_ + (leader + n) * block;
        scale_row(bus_.sums + n * block, count, fraction - response_fraction, INT16_MAX,
                  [=](auto p, auto response) { write(y, p, response); });
      }
    });
  }

  /// Broadcasts the responses beside their samples. A sample whose responses have a mean square
  /// above 4 is scaled down to that, so that a few strong ones do not decide a window.
  [[gnu::noinline]] void exchange() {
    const int neurons = sizes_.neurons;
    const std::int32_t limit = neurons << 15;
    const std::int16_t* responses = responses_;
    std::int64_t energies = 0;
    std::int64_t squares = 0;
    for (int p = 0, count = run(); p < count; ++p) {
      int place = p;
      std::int16_t* heard = samples_ + p * length_;
      std::int32_t energy = 0;
      std::int32_t total = 0;
      for (const std::int16_t* end = heard + neurons; heard != end; ++heard) {
        const std::int32_t response = *heard = responses[place];
        place += block;
        energy += response * response >> 7;
        total += magnitude(response);
      }
      if (energy > limit)
        total =
            scale_sample(p, static_cast<std::int32_t>((root(limit) << 15) / (root(energy) + 1)));
      energies += energy;
      squares += std::int64_t{total} * total;
    }
    energy_ += energies;
    chorus_heard_ += squares;
  }

  /// Returns the new sum of the responses' magnitudes.
  [[gnu::noinline]] std::int32_t scale_sample(int p, std::int32_t gain) {
    std::int16_t* heard = samples_ + p * length_;
    const auto huge = [](std::int16_t y) { return magnitude(y) >= 1 << 14; };
    linear_ = linear_ && std::none_of(heard, heard + sizes_.neurons, huge);
    sweep(ragged(length_),
          [=](auto i) { write(heard, i, round_shift(read(heard, i) * gain, 15)); });
    std::int32_t total = 0;
    for (int n = 0; n < sizes_.neurons; ++n)
      total += magnitude(responses_[n * block + p] = heard[n]);
    return total;
  }

  /// Puts each response's drive in its place. A sparse neuron's drive stops at 3/8, and a flat
  /// one's starts at 67/64: on Gaussian input the two have one gain.
  [[gnu::noinline]] void drive() {
    const int count = run();
    for (int n = 0; n < sizes_.neurons; ++n) {
      std::uint32_t size = 0;
      std::int64_t power = 0;
      const auto apply = [&, y = responses_ + n * block](auto slope) {
        sweep(whole(count), [&](auto p) {
          const auto response = read(y, p);
          add_up(size, magnitude(response));
          add_products(power, response, response);
          write(y, p, slope(round_shift(response, response_fraction - drive_fraction)));
        });
      };
      if (sources[n].flat != 0) {
        apply([](auto a) { return saturate(a - saturate(a, 67), 255); });
      } else {
        apply([](auto a) { return saturate(a, 24); });
      }
      heard_[n].size += size;
      heard_[n].power += power;
    }
  }

  /// Why no trace overflows: a window adds 2^8 products of under 2^8 x 2^15.
  [[gnu::noinline]] void accumulate() {
    const int count = run();
    Patch carriers[block];
    for (int p = 0; p < count; ++p) carriers[p] = samples_ + p * length_;
    const Broadcast<std::int16_t> heard(bus_.panel, length_, {}, {carriers, carriers + count});
    const int stride = padded(length_);
    in_runs(0, sizes_.neurons, group, [&](int leader, int members) {
      heard.accumulate(responses_ + leader * block, members, traces_ + leader * stride, stride);
    });
  }

  /// Each neuron broadcasts its gradients, and each other one picks out the one that concerns it.
  [[gnu::noinline]] void read_gradients() {
    const int neurons = sizes_.neurons;
    const int shift = sizes_.window_bits + 4;
    for (int n = 0; n < neurons; ++n) {
      const std::int32_t* trace = traces_ + n * padded(length_);
      std::int16_t* own = gradients() + n * neurons;
      for (int j = 0; j < neurons; ++j) {
        own[j] = static_cast<std::int16_t>(saturate(round_shift(trace[j], shift), (1 << 14) - 1));
      }
      std::int16_t* theirs = mirrored() + n;
      for (int j = 0; j < neurons; ++j) theirs[j * neurons] = own[j];
    }
  }

  /// The sparseness that is not a neuron's own, because all responses rise and fall together, as
  /// with the contrast of a picture: 2 / pi x (<|y_i| |y_j|> / (<|y_i|> <|y_j|>) - 1), over all
  /// pairs.
  std::int32_t shared_sparseness() const {
    std::int64_t together = chorus;
    std::int64_t total = 0;
    std::int64_t squares = 0;
    for (const Source& source : std::span(sources, sizes_.neurons)) {
      together -= source.shape.power;
      total += source.shape.size;
      squares += source.shape.size * source.shape.size;
    }
    const std::int64_t apart = ((total * total - squares) >> 8) + 1;
    const std::int64_t excess = std::clamp<std::int64_t>(together - apart, 0, apart);
    return static_cast<std::int32_t>((excess << 8) / apart) * Shape::gaussian >> 8;
  }

  /// Sets changes[n][j] to the share of neuron j's weights that neuron n takes on. Returns their
  /// fraction bits.
  [[gnu::noinline]] int plan_changes(std::int32_t age) {
    const int neurons = sizes_.neurons;
    const int age_bits = width(age) - 1;
    // Rates have 10 + age_bits fraction bits.
    const std::int32_t ideal = (7 << (8 + age_bits)) / age;
    const std::int32_t fastest = 5 << (6 + age_bits);
    const std::int32_t rate = std::min(ideal, fastest);
    const std::int32_t whitening = 2 * rate / 5;
    // Newton's step: the nearer to Gaussian a source is, the less its gradient says per degree.
    std::int16_t turning[QCORTEX_LIVE_MAX_CHANNELS];
    const std::int32_t shared = shared_sparseness();
    for (int n = 0; n < neurons; ++n) {
      const std::int32_t own = sources[n].sparseness;
      const std::int32_t curvature = std::max<std::int32_t>({own - shared, -own, 102});
      turning[n] = static_cast<std::int16_t>(std::min(1024 * ideal / curvature, fastest));
    }
    std::int32_t largest = 0;
    for (int n = 0; n < neurons; ++n) {
      const std::int16_t* own = gradients() + n * neurons;
      const std::int16_t* theirs = mirrored() + n * neurons;
      std::int32_t* change = changes_ + n * neurons;
      const std::int32_t mine = turning[n];
      for (int j = 0; j < neurons; ++j) {
        const std::int32_t other = turning[j];
        const std::int32_t turn = std::min((mine + other) >> 1, 2 * std::min(mine, other));
        change[j] = -whitening * (own[j] + theirs[j]) - turn * (own[j] - theirs[j]);
      }
      const auto surplus = saturate((heard_[n].power - Shape::unit_power) >> 16, 1 << 17);
      change[n] = -3 * rate * surplus >> 3;
      std::int32_t sum = 0;
      for (int j = 0; j < neurons; ++j) sum += magnitude(change[j]) >> 7;
      largest = std::max(largest, sum);
    }
    // While no row adds up to 1, no step can make two neurons alike.
    const std::int32_t most = 3 << (12 + age_bits);
    if (largest > most) {
      const auto factor = static_cast<std::int32_t>((std::int64_t{most} << 15) / largest);
      for (std::int32_t& change : std::span(changes_, sizes_.pairs())) {
        change = static_cast<std::int32_t>(std::int64_t{change} * factor >> 15);
      }
    }
    return 21 + age_bits;
  }

  /// The patterns undo the change of the weights, to first order. They also learn from what they
  /// leave unexplained, <f(y) (x - sum of y_j p_j)>, which removes every other error.
  [[gnu::noinline]] void step_patterns(int change_fraction) {
    constexpr int fraction = 28;
    const int neurons = sizes_.neurons;
    std::int32_t largest = 0;
    for (int n = 0; n < neurons; ++n) {
      const std::int16_t* own = gradients() + n * neurons;
      std::int32_t sum = 0;
      for (int j = 0; j < neurons; ++j) sum += magnitude(own[j]);
      largest = std::max(largest, sum);
    }
    const int slowness = std::max(width(largest), 14);
    const std::int32_t gain = linear_ ? 1 << (fraction - slowness) : 0;
    patterns.publish();
    std::int32_t* drives = changes_ + sizes_.pairs();
    for (int n = 0; n < neurons; ++n) {
      const std::int32_t* theirs = changes_ + n;
      std::int32_t* drive = drives + n * neurons;
      for (int j = 0; j < neurons; ++j) drive[j] = theirs[j * neurons];
      const std::int16_t* own = gradients() + n * neurons;
      for (int j = 0; j < neurons; ++j) {
        drive[j] = -rescale(drive[j], change_fraction - fraction) - gain * own[j];
      }
      if (!linear_) continue;
      patterns.add(
          n, traces_ + n * padded(length_) + neurons,
          sizes_.window_bits + slowness - drive_fraction - excess_ - LiveStart::pattern_fraction);
    }
    patterns.play(drives, fraction, bus_, traces_);
  }

  const Sizes& sizes_;
  const int length_;  ///< of what a neuron hears: all responses, then the sample
  const Bus::Memory bus_;
  std::int16_t* samples_;
  std::int16_t* responses_;  ///< a row of `block` for each neuron; later its drives
  std::int32_t* units_;      ///< for each channel a shift down, a centre and a shift up
  Shape* heard_;
  std::int32_t* traces_;
  std::int16_t* gradients_;
  std::int32_t* changes_;
  std::int64_t energy_ = 0;
  std::int64_t chorus_heard_ = 0;
  int excess_ = 0;
  bool linear_ = true;  ///< whether no response came near saturating
};

}  // namespace qcortex::QCORTEX_KERNEL::live
