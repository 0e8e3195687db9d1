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

/// What was known before a channel failed or the level fell. The neurons make the best of what is
/// left, however long that lasts, and take this up again when all channels are back.
class Fallback {
 public:
  Fallback(const Sizes& sizes, Arena& arena)
      : sizes_(sizes), kept_(Knowledge::take(sizes, arena)) {}

  bool held() const { return held_; }
  const Channel& channel(int i) const { return kept_.channels[i]; }

  void keep(const Knowledge& now, const Pace& pace) {
    std::copy_n(now.channels, sizes_.channels, kept_.channels);
    now.copy_neurons_to(kept_, sizes_);
    clock_ = pace.clock();
    held_ = fresh_ = true;
    windows_back_ = 0;
  }

  /// Looks at a window before it is heard. True if that restored `now`.
  bool watch(const Knowledge& now, Pace& pace, const Extent* extents) {
    bool failing = false;
    bool back = held_;
    for (int i = 0; i < sizes_.channels; ++i) {
      failing = failing ||
                (now.channels[i].run == Channel::trusted && now.channels[i].silent(extents[i]));
      back = back && (channel(i).flat() || 3 * (extents[i].range() << 8) >= channel(i).usual_range);
    }
    windows_back_ = back ? windows_back_ + 1 : 0;
    if (failing && (!held_ || pace.locked())) keep(now, pace);
    if (windows_back_ < 4) return false;
    for (int i = 0; i < sizes_.channels; ++i) now.channels[i].return_to(channel(i), extents[i]);
    kept_.copy_neurons_to(now, sizes_);
    pace.set(clock_);
    held_ = fresh_ = false;
    windows_back_ = 0;
    return true;
  }

  /// True once for each copy: when a channel that it trusted has stayed silent.
  bool confirm_failure(const Channel* now) {
    for (int i = 0; fresh_ && i < sizes_.channels; ++i) {
      if (channel(i).run != Channel::trusted || now[i].run != -Channel::doubted) continue;
      fresh_ = false;
      return true;
    }
    return false;
  }

  bool transfer(Archive& archive, const Pace& pace) {
    return archive.flag(held_) && archive.flag(fresh_) && archive.fields(windows_back_, clock_) &&
           pace.sound(clock_) && kept_.transfer(archive, sizes_);
  }

 private:
  const Sizes& sizes_;
  Knowledge kept_;
  Pace::Clock clock_{};
  std::uint32_t windows_back_ = 0;
  bool held_ = false;
  bool fresh_ = false;
};

}  // namespace qcortex::QCORTEX_KERNEL::live
