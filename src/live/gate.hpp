#pragma once

#include <algorithm>
#include <cstdint>
#include <span>

#include "live/neurons.hpp"

namespace qcortex::QCORTEX_KERNEL::live {

/// Holds learning while the input is far softer than usual, and tells a pause from a lasting fall
/// in level: a sensor's own noise is Gaussian, and sources are not.
class Gate {
 public:
  Gate(const Sizes& sizes, Arena& arena)
      : sizes_(sizes), shapes_(arena.take<Shape>(sizes.neurons)) {}

  /// A few soft windows are learned from, or the time between heartbeats would be lost.
  bool closed() const { return soft_windows_ >= delay; }
  /// Whether sources that the neurons can hear would have opened it by now.
  bool overdue() const { return listened_ >= 2 * spell; }
  bool soft() const { return soft_windows_ > 0; }

  /// A window is soft if at most a quarter of the channels in use are loud.
  void watch(const Channel* channels, const Extent* extents) {
    int in_use = 0;
    int loud = 0;
    for (int i = 0; i < sizes_.channels; ++i) {
      in_use += extents[i].range() > 0 || channels[i].usual_range > 0 ? 1 : 0;
      loud += channels[i].loud(extents[i], closed() ? 1 : 2) ? 1 : 0;
    }
    soft_windows_ = 4 * loud <= in_use ? std::min(soft_windows_ + 1, delay) : 0;
    if (!closed()) listened_ = convinced_ = 0;
  }

  /// While closed, listens to each window that the neurons heard. True if it has opened, because
  /// two spells in a row held sources, or because the quiet has gone on for very long.
  bool listen(const Neurons& neurons) {
    const std::span shapes(shapes_, sizes_.neurons);
    if (listened_ % spell == 0) std::ranges::fill(shapes, Shape{});
    for (int n = 0; n < sizes_.neurons; ++n) {
      shapes[n].size += neurons.heard(n).size;
      shapes[n].power += neurons.heard(n).power;
    }
    if (++listened_ % spell != 0) return false;
    int found = 0;
    power_ = 0;
    for (int n = 0; n < sizes_.neurons; ++n) {
      const Shape mean{shapes[n].size >> spell_bits, shapes[n].power >> spell_bits};
      found += (neurons.sources[n].flat != 0 ? -1 : 1) * mean.sparseness() > 32 ? 1 : 0;
      power_ += mean.power;
    }
    convinced_ = 2 * found > sizes_.neurons ? convinced_ + 1 : 0;
    if (convinced_ < 2 && listened_ < patience) return false;
    soft_windows_ = listened_ = convinced_ = 0;
    return true;
  }

  /// When it has opened: by how many octaves the responses fall short of their usual size.
  int shortfall() const { return (width(sizes_.neurons * Shape::unit_power) - width(power_)) / 2; }

  bool transfer(Archive& archive) {
    const auto sound = [&](Shape sums) {
      const std::int64_t terms = (listened_ + spell - 1) % spell + 1;
      return sums.size >= 0 && sums.power >= 0 &&
             Shape{sums.size / terms, sums.power / terms}.sound();
    };
    return archive.fields(soft_windows_, listened_, convinced_) &&
           archive.row(shapes_, sizes_.neurons) &&
           std::all_of(shapes_, shapes_ + sizes_.neurons, sound);
  }

 private:
  static constexpr std::uint32_t delay = 8;
  static constexpr int spell_bits = 8;
  static constexpr std::uint32_t spell = 1 << spell_bits;
  static constexpr std::uint32_t patience = 1 << 16;

  const Sizes& sizes_;
  Shape* shapes_;  ///< summed over the spell so far
  std::int64_t power_ = 0;
  std::uint32_t soft_windows_ = 0;
  std::uint32_t listened_ = 0;
  std::uint32_t convinced_ = 0;
};

}  // namespace qcortex::QCORTEX_KERNEL::live
