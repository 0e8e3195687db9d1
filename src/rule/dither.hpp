#pragma once

#include <array>
#include <cstdint>

#include "kernels/kernel.hpp"
#include "qcortex/settings.hpp"
#include "rule/vector.hpp"

namespace qcortex::QCORTEX_KERNEL {

/// Spreads `sums` evenly over the `shift` bits that a response drops. A source that rests at a few
/// values would otherwise sit on one entry of the drive table, where the drive has no slope.
[[gnu::flatten, gnu::noinline]] inline void dither(std::int32_t* sums, int count, int position,
                                                   int shift) {
  static constexpr auto offsets = [] {
    std::array<std::int8_t, dither_period + block> all{};
    for (int p = 0; p < dither_period + block; ++p) all[p] = dither_offset(p);
    return all;
  }();
  const std::int8_t* from = offsets.data() + position % dither_period;
  sweep(whole(count), [=](auto p) {
    write(sums, p, read(sums, p) + (read(from, p) << shift >> dither_fraction));
  });
}

}  // namespace qcortex::QCORTEX_KERNEL
