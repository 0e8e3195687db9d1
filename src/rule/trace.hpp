#pragma once

#include <algorithm>
#include <cstdint>

#include "qcortex/learner.hpp"
#include "rule/vector.hpp"

namespace qcortex::QCORTEX_KERNEL {

/// How the products drive x carrier enter a trace.
struct Terms {
  std::int32_t carrier_peak = INT16_MAX;
  Format format{32, 0};
  int shift = 0;  ///< the bits that are rounded off each product
  std::int32_t limit = largest(format);
};

/// One neuron's sums of drive x carrier.
///
/// Why it cannot overflow: by definition each addition saturates. The trace keeps a bound on its
/// values, and lets a kernel add a block without checks only when the bound proves that nothing
/// would saturate. The bits are therefore the same for any size of block.
class Trace {
 public:
  Trace(std::int32_t* values, int length) : values_(values), length_(length) {}

  const std::int32_t* values() const { return values_; }

  /// Sets each value to `value(i, old)`, which is never -2^31.
  template <class Value>
  void fill(Value value) {
    fill(length_, INT32_MAX, value);
  }

  /// The same for a `value` that suits a kernel's lanes, and is no larger than `bound`.
  template <class Value>
  void fill_lanes(std::int32_t bound, Value value) {
    fill(whole(length_), bound, value);
  }

  void clear() {
    std::fill_n(values_, length_, 0);
    bound_ = 0;
  }

  /// Multiplies by `sign`, and takes away the part along the unit vector `direction`.
  [[gnu::flatten, gnu::noinline]] void project_out(const std::int16_t* direction,
                                                   std::int32_t sign = 1) {
    constexpr int shift = WeightFormat::fraction;
    const std::int32_t along =
        saturate(round_shift(dot(values_, direction, length_), shift), INT32_MAX);
    if (bound_ >= 1 << 30) tighten();
    if (magnitude(along) < 1 << 28 && bound_ < 1 << 30) {  // the usual case fits in 32 bits
      const std::int32_t high = along >> shift;
      const std::int32_t low = along - (high << shift);
      return fill_lanes(bound_ + 2 * magnitude(along) + 1, [=](auto i, auto old) {
        const auto unit = read(direction, i);
        return sign * (old - high * unit - round_shift(low * unit, shift));
      });
    }
    fill([=](int i, std::int32_t old) {
      return sign *
             saturate(old - round_shift(std::int64_t{along} * direction[i], shift), INT32_MAX);
    });
  }

  /// Whether adding these drives' products is sure not to saturate. Their magnitudes sum to `total`
  /// at most, which gives the cheapest proof.
  template <class Operand>
  [[gnu::always_inline]] bool reserve(const Operand* drives, int count, std::int32_t total,
                                      const Terms& terms) {
    if (grow(total, terms)) [[likely]]
      return true;
    return reserve_closely(drives, count, terms);
  }

  /// The definition of accumulating. Returns how many additions saturated. Unless they are
  /// `Rounded`, the terms drop no bits.
  template <bool Rounded>
  [[gnu::flatten, gnu::noinline]] int add_saturating(std::int32_t drive, Patch carrier, int inputs,
                                                     const Terms& terms, Random noise) {
    const std::int32_t limit = terms.limit;
    bound_ = limit;
    const auto add = [=, values = values_](auto round) {
      int saturated = 0;
      for (int i = 0; i < inputs; ++i) {
        const std::int32_t term = saturate(round(drive * carrier[i], i), limit);
        // Making room first keeps the sum within 32 bits.
        const std::int32_t lowest = -limit - std::min<std::int32_t>(term, 0);
        const std::int32_t highest = limit - std::max<std::int32_t>(term, 0);
        const std::int32_t held = std::min(std::max(values[i], lowest), highest);
        saturated += held != values[i] ? 1 : 0;
        values[i] = held + term;
      }
      return saturated;
    };
    if constexpr (Rounded) return with_rounding(terms.format, terms.shift, noise, add);
    return add([](std::int32_t term, int) { return term; });
  }

  bool transfer(Archive& archive, int count, std::int32_t limit) {
    bound_ = limit;
    const auto wild = [=](std::int32_t value) { return value != saturate(value, limit); };
    return archive.row(values_, count) && std::ranges::none_of(values_, values_ + count, wild);
  }

 private:
  template <class Count, class Value>
  void fill(Count count, std::int32_t bound, Value value) {
    bound_ = bound;
    sweep(count, [=, values = values_](auto i) {
      const auto next = value(i, read(values, i));
      write(values, i, next);
    });
  }

  [[gnu::flatten, gnu::noinline]] void tighten() {
    std::int32_t peak = 0;
    sweep(whole(length_), [&](auto i) { raise_peak(peak, read(values_, i)); });
    bound_ = peak;
  }

  template <class Operand>
  [[gnu::flatten, gnu::noinline]] bool reserve_closely(const Operand* drives, int count,
                                                       const Terms& terms) {
    std::uint32_t total = 0;
    sweep(ragged(count), [&](auto p) { add_up(total, magnitude(read(drives, p))); });
    if (grow(total, terms)) return true;
    tighten();
    return grow(total, terms);
  }

  [[gnu::always_inline]] bool grow(std::int32_t drive_total, const Terms& terms) {
    std::int32_t growth;
    if (__builtin_mul_overflow(drive_total, terms.carrier_peak, &growth) ||
        growth > terms.limit - bound_)
      return false;
    bound_ += growth;
    return true;
  }

  std::int32_t* values_;
  int length_;
  std::int32_t bound_ = 0;
};

}  // namespace qcortex::QCORTEX_KERNEL
