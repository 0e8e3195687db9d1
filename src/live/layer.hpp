#pragma once

#include <algorithm>
#include <cstdint>

#include "live/fallback.hpp"
#include "live/gate.hpp"
#include "live/outlet.hpp"

namespace qcortex::QCORTEX_KERNEL::live {

/// Gathers samples into windows, and gives the order of events at the end of each.
class Layer final : public Tracker {
 public:
  /// Only takes memory, so that an empty arena can measure it. `publish` needs it zeroed.
  Layer(LiveSettings settings, Arena& arena)
      : settings_(settings),
        sizes_(settings),
        window_(arena.take<std::int32_t>(sizes_.window * sizes_.channels)),
        channels_(arena.take<Channel>(sizes_.channels)),
        extents_(arena.take<Extent>(sizes_.channels)),
        neurons_(sizes_, arena),
        pace_(sizes_, settings.memory, arena),
        gate_(sizes_, arena),
        fallback_(sizes_, arena),
        outlet_(sizes_, arena) {}

  void present(const std::int32_t* samples, std::size_t count) override {
    const int channels = sizes_.channels;
    while (count > 0) {
      const int position = waiting();
      const int part = static_cast<int>(std::min<std::size_t>(count, sizes_.window - position));
      std::int32_t* place = window_ + position * channels;
      sweep(ragged(part * channels), [=](auto k) { write(place, k, read(samples, k)); });
      samples += part * channels;
      count -= part;
      samples_ += part;
      if (waiting() == 0) end_window();
    }
  }

  [[gnu::noinline]] void publish() {
    outlet_.publish(neurons_.weights, neurons_.patterns, channels_,
                    [&](int i) { return !gate_.closed() && channels_[i].flat(); });
  }

  void adopt(const LiveStart& start) override {
    for (int i = 0; i < sizes_.channels; ++i) {
      channels_[i].offset = std::int64_t{start.offsets[i]} << 16;
      channels_[i].exponent = start.exponents[i];
    }
    std::copy_n(start.weights, sizes_.synapses(), neurons_.weights.row(0));
    std::copy_n(start.patterns, sizes_.synapses(), neurons_.patterns.row(0));
    pace_.set({1024, QCORTEX_LOCKED});
    publish();
  }

  bool transfer(Archive& archive) override {
    const bool sound = archive.fields(samples_, quiet_samples_, experience_, power_) &&
                       experience_ >= 0 && experience_ <= most_experience && power_ >= 0 &&
                       power_ <= loudest && knowledge().transfer(archive, sizes_) &&
                       pace_.transfer(archive) && gate_.transfer(archive) &&
                       fallback_.transfer(archive, pace_) &&
                       archive.row(window_, sizes_.window * sizes_.channels);
    if (sound) publish();
    return sound;
  }

  LiveSettings settings() const override { return settings_; }
  const qcortex_live_filters& filters() const override { return outlet_.latest(); }

  qcortex_live_report report() const override {
    return {samples_, quiet_samples_, pace_.changes(),
            static_cast<std::uint32_t>(pace_.age() * sizes_.window),
            gate_.closed() ? QCORTEX_QUIET : static_cast<qcortex_live_state>(pace_.clock().phase)};
  }

  qcortex_channel_state channel(int index) const override {
    if (channels_[index].flat()) return QCORTEX_FLAT;
    if (faint(index)) return QCORTEX_FAINT;
    return dependent(index) ? QCORTEX_DEPENDENT : QCORTEX_GOOD;
  }

 private:
  static constexpr std::int32_t most_experience = 1024;
  static constexpr std::int32_t unit_power = 1 << 22;
  static constexpr std::int32_t loudest = 16 * unit_power;

  int waiting() const { return static_cast<int>(samples_ & (sizes_.window - 1)); }
  bool started() const { return pace_.age() > 0; }

  Knowledge knowledge() {
    return {channels_, neurons_.sources, &neurons_.chorus, neurons_.weights.row(0),
            neurons_.patterns.row(0)};
  }

  [[gnu::noinline]] void end_window() {
    measure();
    if (fallback_.watch(knowledge(), pace_, extents_)) {
      experience_ = std::min(pace_.age(), most_experience);
      power_ = unit_power;
    }
    for (int i = 0; i < sizes_.channels; ++i) channels_[i].watch(extents_[i]);
    gate_.watch(channels_, extents_);
    if (fallback_.confirm_failure(channels_) && !gate_.soft()) pace_.upset(8);
    if (gate_.closed() || (gate_.soft() && !started())) {
      wait();
    } else {
      learn();
    }
    for (int i = 0; i < sizes_.channels; ++i) channels_[i].drift(extents_[i]);
    publish();
  }

  [[gnu::noinline]] void measure() {
    const int count = sizes_.channels;
    // A host takes several channels as one vector, and a device keeps one in its registers.
    constexpr int together = Cached<std::int16_t> ? lane : 1;
    in_runs(0, count, together, [&](int first, int run) {
      std::int32_t lowest[together], highest[together];
      std::int64_t sums[together] = {};
      std::fill_n(lowest, together, INT32_MAX);
      std::fill_n(highest, together, INT32_MIN);
      const std::int32_t* raw = window_ + first;
#pragma GCC unroll 8
      for (int p = 0, end = sizes_.window & -8; p < end; ++p, raw += count) {
        for (int i = 0; i < (together > 1 ? run : 1); ++i) {
          lowest[i] = std::min(lowest[i], raw[i]);
          highest[i] = std::max(highest[i], raw[i]);
          sums[i] += raw[i];
        }
      }
      for (int i = 0; i < run; ++i) {
        extents_[first + i] = {lowest[i], highest[i], sums[i] << (16 - sizes_.window_bits)};
      }
    });
  }

  void hear() {
    const auto windows = static_cast<std::uint32_t>(samples_ >> sizes_.window_bits);
    neurons_.hear(window_, channels_, extents_, Random(0).fork(windows));
  }

  void learn() {
    const bool fresh = !started();
    pace_.grow_older();
    experience_ = std::min({experience_ + 1, pace_.age(), most_experience});
    for (int i = 0; i < sizes_.channels; ++i)
      channels_[i].weigh(extents_[i], width(experience_) - 1);
    if (fresh) start();
    hear();
    neurons_.step(pace_.age(), experience_);
    pace_.judge(neurons_.gradients(), neurons_.mirrored(), neurons_.white());
    follow_level();
    fit_exponents();
  }

  /// An old layer would take as long to correct its level as to forget, so that moves by octaves.
  void follow_level() {
    const std::int32_t power = std::min(neurons_.power(), loudest >> 9) << 9;
    power_ += (power - power_) >> 9;
    if (power_ >= unit_power / 3 && power_ <= 3 * unit_power) return;
    amplify(power_ < unit_power ? 1 : -1);
    if (power == loudest) {
      experience_ = 0;  // there are more octaves to go, and the channels' units must keep up
      // Saturated responses may hide a new mixing.
      if (neurons_.power() >= 256 << 13) pace_.upset(32);
    } else {
      power_ = unit_power;
    }
  }

  /// A window from which nothing is learned, unless it shows that the level has fallen for good.
  void wait() {
    quiet_samples_ += sizes_.window;
    const auto moves = [](const Extent& extent) { return extent.range() > 0; };
    const auto moving = std::count_if(extents_, extents_ + sizes_.channels, moves);
    if (!started() || 4 * moving <= sizes_.channels) return;
    const bool unformed = pace_.age() < 16 || !neurons_.white();
    if (unformed && pace_.clock().phase == QCORTEX_SETTLING) return start_again();
    int drowned = 0;
    for (int i = 0; i < sizes_.channels; ++i) drowned += channels_[i].drowned(extents_[i]) ? 1 : 0;
    if (gate_.overdue() && 2 * drowned > sizes_.channels) {
      if (!fallback_.guards_a_fall()) fallback_.keep(knowledge(), pace_);
      return start_again();
    }
    hear();
    if (!gate_.listen(neurons_)) return;
    if (!fallback_.guards_a_fall()) fallback_.keep(knowledge(), pace_);
    experience_ = 0;
    power_ = unit_power;
    for (int i = 0; i < sizes_.channels; ++i) {
      channels_[i].usual_peak = channels_[i].usual_range = 0;
      channels_[i].weigh(extents_[i], 0);
    }
    for (int octave = 0; octave < gate_.shortfall(); ++octave) {
      fit_exponents();
      amplify(1);
    }
  }

  /// What came before was a glitch or a transient, far louder than the stream.
  void start_again() {
    pace_.set({0, QCORTEX_SETTLING});
    std::ranges::fill(neurons_.weights.all(), 0);
    std::ranges::fill(neurons_.patterns.all(), 0);
    for (int i = 0; i < sizes_.channels; ++i)
      channels_[i].usual_peak = channels_[i].usual_range = 0;
  }

  /// Neuron i starts on channel i, and a peak is taken for 2.5 deviations. Channels of like size
  /// share one gain: sensors of one kind then keep their geometry, which is a better first guess.
  void start() {
    std::int64_t usual = 0;
    for (int i = 0; i < sizes_.channels; ++i) usual += channels_[i].usual_peak;
    usual /= sizes_.channels;
    for (int i = 0; i < sizes_.channels; ++i) {
      Channel& channel = channels_[i];
      channel.exponent = std::clamp(channel.fitting_exponent(), LiveStart::least_exponent,
                                    LiveStart::most_exponent);
      if (i >= sizes_.neurons) continue;
      const std::int64_t guess = std::min(usual, 4 * channel.usual_peak);
      const auto peak = static_cast<std::int32_t>(std::max(guess, channel.usual_peak / 4) >>
                                                  (8 + channel.exponent));
      const std::int32_t deviation = std::max<std::int32_t>(2 * peak / 5, 8);
      neurons_.weights.row(i)[i] = (1 << LiveStart::weight_fraction) / deviation;
      neurons_.patterns.row(i)[i] = deviation << LiveStart::pattern_fraction;
    }
  }

  void amplify(int octave) {
    for (int i = 0; i < sizes_.channels; ++i) neurons_.scale_channel(i, octave);
  }

  /// Moves each channel's unit an octave towards its size, if its weights have the room.
  [[gnu::noinline]] void fit_exponents() {
    for (int i = 0; i < sizes_.channels; ++i) {
      Channel& channel = channels_[i];
      const int fitting = channel.fitting_exponent();
      int octave = 0;
      if (channel.exponent > std::max(fitting, LiveStart::least_exponent)) {
        octave = neurons_.weights.column_width(i) > 16 ? -1 : 0;
      } else if (channel.exponent < std::min(fitting - 1, LiveStart::most_exponent)) {
        octave = neurons_.weights.column_width(i) < 30 ? 1 : 0;
      }
      if (octave == 0) continue;
      channel.exponent += octave;
      neurons_.scale_channel(i, octave);
    }
  }

  /// Silent just now, or fallen by far more since the fallback than some other channel has.
  bool faint(int index) const {
    if (gate_.closed()) return false;
    if (channels_[index].run == -Channel::doubted) return true;
    if (!fallback_.guards_a_fall()) return false;
    const auto fall = [&](int i) {
      return width(fallback_.channel(i).usual_range) - width(channels_[i].usual_range);
    };
    for (int i = 0; i < sizes_.channels; ++i) {
      if (fall(index) >= std::max(fall(i), 0) + 5) return true;
    }
    return false;
  }

  /// Whether some neuron hears little but the dither, and much of that on this channel.
  bool dependent(int index) const {
    for (int n = 0; n < sizes_.neurons; ++n) {
      const auto square = [row = neurons_.weights.row(n)](int i) {
        return (row[i] >> 19) * (row[i] >> 19);
      };
      std::int32_t total = 0;
      for (int i = 0; i < sizes_.channels; ++i) total += square(i);
      // The dither's variance is 16 / 3, so 3 x 2^22 / 16 would make it all of the response.
      if (total > 3 << 16 && square(index) > total / (4 * sizes_.channels)) return true;
    }
    return false;
  }

  const LiveSettings settings_;
  const Sizes sizes_;
  std::int32_t* window_;
  Channel* channels_;
  Extent* extents_;
  Neurons neurons_;
  Pace pace_;
  Gate gate_;
  Fallback fallback_;
  Outlet outlet_;
  std::uint64_t samples_ = 0;
  std::uint64_t quiet_samples_ = 0;
  std::int32_t experience_ = 0;      ///< the windows on which the usual sizes and shapes rest
  std::int32_t power_ = unit_power;  ///< the responses' mean square over about 512 windows
};

}  // namespace qcortex::QCORTEX_KERNEL::live
