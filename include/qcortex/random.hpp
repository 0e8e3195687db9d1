#pragma once

#include <cstdint>

namespace qcortex {

/// A bijective 32-bit mixer (Wellons's "lowbias32" constants).
[[gnu::always_inline]] constexpr std::uint32_t mix(std::uint32_t bits) {
  bits = (bits ^ (bits >> 16)) * 0x7feb352dU;
  bits = (bits ^ (bits >> 15)) * 0x846ca68bU;
  return bits ^ (bits >> 16);
}

/// Counter-based random numbers: a draw depends on its labels, never on the order of work.
class Random {
 public:
  constexpr explicit Random(std::uint32_t seed) : key_(seed) {}

  [[gnu::always_inline]] constexpr std::uint32_t at(std::uint32_t counter) const {
    return mix(after(counter + 1).key_);
  }

  /// The same sequence, less its first `skipped` draws.
  [[gnu::always_inline]] constexpr Random after(std::uint32_t skipped) const {
    return Random(key_ + skipped * 0x9e3779b9U);
  }

  /// An independent sequence for `label`.
  [[gnu::always_inline]] constexpr Random fork(std::uint32_t label) const {
    return Random(at(label));
  }

  /// Uniform in [0, bound).
  constexpr std::uint32_t below(std::uint32_t bound, std::uint32_t counter) const {
    return static_cast<std::uint32_t>((std::uint64_t{at(counter)} * bound) >> 32);
  }

 private:
  std::uint32_t key_;
};

}  // namespace qcortex
