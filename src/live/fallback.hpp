#pragma once

#include <algorithm>
#include <cstdint>
#include <span>

#include "live/neurons.hpp"
#include "live/pace.hpp"

namespace qcortex::QCORTEX_KERNEL::live {

/// All that has been learned: in the neurons and channels themselves, or as a copy.
struct Knowledge {
  static Knowledge take(const Sizes& sizes, Arena& arena) {
    return {arena.take<Channel>(sizes.channels), arena.take<Neurons::Source>(sizes.neurons),
            arena.take<std::int64_t>(1), arena.take<std::int32_t>(sizes.synapses()),
            arena.take<std::int32_t>(sizes.synapses())};
  }

  void copy_neurons_to(const Knowledge& other, const Sizes& sizes) const {
    std::copy_n(sources, sizes.neurons, other.sources);
    *other.chorus = *chorus;
    std::copy_n(weights, sizes.synapses(), other.weights);
    std::copy_n(patterns, sizes.synapses(), other.patterns);
  }

  [[gnu::noinline]] bool transfer(Archive& archive, const Sizes& sizes) const {
    const auto synapses = [&](std::int32_t* values) {
      const auto wild = [](std::int32_t value) {
        return value != saturate(value, Synapses::limit);
      };
      return archive.row(values, sizes.synapses()) &&
             std::none_of(values, values + sizes.synapses(), wild);
    };
    return archive.row(channels, sizes.channels) && archive.row(sources, sizes.neurons) &&
           std::all_of(channels, channels + sizes.channels,
                       [](const Channel& c) { return c.sound(); }) &&
           std::all_of(sources, sources + sizes.neurons,
                       [](const auto& s) { return s.shape.sound(); }) &&
           archive.fields(*chorus) && *chorus >= 0 && *chorus < std::int64_t{1} << 46 &&
           synapses(weights) && synapses(patterns);
  }

  Channel* channels;
  Neurons::Source* sources;
  std::int64_t* chorus;
  std::int32_t* weights;
  std::int32_t* patterns;
};

/// What was known before a channel failed, the level fell or a burst began. The neurons make the
/// best of what they hear, however long that lasts, and take this up again when it is over.
class Fallback {
 public:
  Fallback(const Sizes& sizes, Arena& arena)
      : sizes_(sizes), kept_(Knowledge::take(sizes, arena)) {}

  bool guards_a_fall() const { return cause_ >= fall; }
  const Channel& channel(int i) const { return kept_.channels[i]; }

  /// Looks at a window before it is heard. True if that restored `now`.
  bool watch(const Knowledge& now, Pace& pace, const Extent* extents) {
    bool failing = false;
    bool bursting = false;
    bool back = cause_ != none;
    for (int i = 0; i < sizes_.channels; ++i) {
      const Channel& present = now.channels[i];
      const std::int64_t range = extents[i].range() << 8;
      if (present.run == Channel::trusted) {
        failing = failing || present.silent(extents[i]);
        bursting = bursting || range > 8 * present.usual_range;
      }
      const std::int64_t usual = channel(i).usual_range;
      back = back && (channel(i).flat() || (3 * range >= usual && range <= 4 * usual));
    }
    windows_back_ = back ? windows_back_ + 1 : 0;
    if (failing && !back && (cause_ == none || pace.locked())) {
      keep(now, pace);
    } else if (bursting && cause_ == none && pace.locked()) {
      keep(now, pace, burst);
    }
    if (windows_back_ < 4) return false;
    // A burst that left the age alone belongs to the sources, and its lesson stays.
    const bool restores = cause_ != burst || 2 * pace.age() < clock_.age;
    cause_ = none;
    windows_back_ = 0;
    if (!restores) return false;
    for (int i = 0; i < sizes_.channels; ++i) now.channels[i].return_to(channel(i), extents[i]);
    kept_.copy_neurons_to(now, sizes_);
    pace.set(clock_);
    return true;
  }

  void keep(const Knowledge& now, const Pace& pace, std::uint32_t cause = fall) {
    std::copy_n(now.channels, sizes_.channels, kept_.channels);
    now.copy_neurons_to(kept_, sizes_);
    clock_ = pace.clock();
    cause_ = cause;
    windows_back_ = 0;
  }

  /// True once for each fall: when a channel that was trusted before it has stayed silent.
  bool confirm_failure(const Channel* now) {
    for (int i = 0; cause_ == fall && i < sizes_.channels; ++i) {
      if (channel(i).run != Channel::trusted || now[i].run != -Channel::doubted) continue;
      cause_ = failure;
      return true;
    }
    return false;
  }

  bool transfer(Archive& archive, const Pace& pace) {
    return archive.fields(cause_, windows_back_, clock_) && pace.sound(clock_) &&
           kept_.transfer(archive, sizes_);
  }

 private:
  /// Why there is a copy.
  static constexpr std::uint32_t none = 0, burst = 1, fall = 2, failure = 3;

  const Sizes& sizes_;
  Knowledge kept_;
  Pace::Clock clock_{};
  std::uint32_t cause_ = none;
  std::uint32_t windows_back_ = 0;
};

}  // namespace qcortex::QCORTEX_KERNEL::live
