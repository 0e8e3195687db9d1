#pragma once

#include <cstdint>

#include "live/sizes.hpp"

namespace qcortex::QCORTEX_KERNEL::live {

/// Responses have this many fraction bits.
inline constexpr int response_fraction = 10;

/// The means of a neuron's |y| and y^2, with 8 more fraction bits than those have.
struct Shape {
  static constexpr std::int64_t unit_power = std::int64_t{1} << (2 * response_fraction + 8);
  static constexpr std::int32_t gaussian = 2608;  ///< 2 / pi, with 12 fraction bits

  /// How far <|y|>^2 / <y^2> falls short of a Gaussian's, with 12 fraction bits. It is
  /// negative for a source that is flatter than a Gaussian, such as mains hum.
  std::int32_t sparseness() const {
    const auto ratio =
        static_cast<std::uint64_t>(size * size << 4) / static_cast<std::uint64_t>(power + 1);
    return gaussian - static_cast<std::int32_t>(std::min<std::uint64_t>(ratio, 4096));
  }

  /// Moves 2^-slowness of the way to `other`.
  void follow(Shape other, int slowness) {
    size += (other.size - size) >> slowness;
    power += (other.power - power) >> slowness;
  }

  bool sound() const {
    return size >= 0 && size <= 1 << 23 && power >= 0 && power <= unit_power << 10;
  }

  std::int64_t size;
  std::int64_t power;
};

}  // namespace qcortex::QCORTEX_KERNEL::live
