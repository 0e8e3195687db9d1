#pragma once

// Four values at a time. GCC 12 vectorises no loop for Helium that mixes widths. See ../lanes.hpp.

#include <arm_mve.h>

#include <cstdint>

#include "qcortex/fixed.hpp"

namespace qcortex::QCORTEX_KERNEL {

using Four = int32x4_t;

/// A number that is the same for all lanes. It stays in a core register, of which there are more.
struct Uniform {
  [[gnu::always_inline]] Uniform(std::int32_t given) : value(given) {}
  std::int32_t value;
};

[[gnu::always_inline]] inline Four operator*(Four values, Uniform factor) {
  return vmulq_n_s32(values, factor.value);
}
[[gnu::always_inline]] inline Four operator+(Four values, Uniform term) {
  return vaddq_n_s32(values, term.value);
}

/// Four values from `index` on, of which only those `inside` exist if `Partial`.
template <bool Partial>
struct Index {
  int index;
  mve_pred16_t inside = 0;
};

template <bool Ragged>
struct Count {
  int count;
};

using qcortex::sweep;

constexpr Count<false> whole(int count) { return {count}; }
constexpr Count<true> ragged(int count) { return {count}; }

/// GCC 12 counts the load of a constant vector as half its size, and may then use a branch that
/// cannot reach past it. It takes each of these empty lines for an instruction, which makes up for
/// it.
[[gnu::always_inline]] inline void allow_for_constants() {
  asm volatile inline("\n\n\n\n\n\n\n\n");
}

template <bool Ragged, class Body>
[[gnu::flatten]] void sweep(Count<Ragged> all, Body body) {
  int i = 0;
  for (unsigned left = (all.count + (Ragged ? 0 : 3)) / 4U; left != 0; --left, i += 4) {
    allow_for_constants();
    body(Index<false>{i});
  }
  if constexpr (Ragged) {
    if (i != all.count) body(Index<true>{i, vctp32q(all.count - i)});
  }
}

// NOLINTBEGIN(bugprone-macro-parentheses): the arguments are types
#define QCORTEX_READ(Value, load, kind)                                          \
  template <bool Partial>                                                        \
  [[gnu::always_inline]] inline Four read(const Value* row, Index<Partial> at) { \
    row += at.index;                                                             \
    return Four(Partial ? load##_z_##kind(row, at.inside) : load##_##kind(row)); \
  }
#define QCORTEX_WRITE(Value, store, kind, Lanes)                                         \
  template <bool Partial>                                                                \
  [[gnu::always_inline]] inline void write(Value* row, Index<Partial> at, Four values) { \
    row += at.index;                                                                     \
    Partial ? store##_p_##kind(row, Lanes(values), at.inside)                            \
            : store##_##kind(row, Lanes(values));                                        \
  }
QCORTEX_READ(std::int8_t, vldrbq, s32)
QCORTEX_READ(std::uint8_t, vldrbq, u32)
QCORTEX_READ(std::int16_t, vldrhq, s32)
QCORTEX_READ(std::uint16_t, vldrhq, u32)
QCORTEX_READ(std::int32_t, vldrwq, s32)
QCORTEX_WRITE(std::int8_t, vstrbq, s32, Four)
QCORTEX_WRITE(std::int16_t, vstrhq, s32, Four)
QCORTEX_WRITE(std::uint16_t, vstrhq, u32, uint32x4_t)
QCORTEX_WRITE(std::int32_t, vstrwq, s32, Four)
#undef QCORTEX_READ
#undef QCORTEX_WRITE
// NOLINTEND(bugprone-macro-parentheses)

[[gnu::noinline]] inline Four draw_four(Random noise, int index) {
  std::uint32_t draws[4];
  for (int i = 0; i < 4; ++i) draws[i] = noise.at(index + i);
  return Four(vldrwq_u32(draws));
}

template <bool Partial>
[[gnu::always_inline]] inline Four draw(Random noise, Index<Partial> at) {
  return draw_four(noise, at.index);
}

using qcortex::magnitude, qcortex::rescale, qcortex::round_shift, qcortex::saturate, qcortex::sign;

[[gnu::always_inline]] inline Four magnitude(Four values) { return vabsq_s32(values); }

[[gnu::always_inline]] inline Four at_least(Four values, Four least) {
  return vmaxq_s32(values, least);
}
[[gnu::always_inline]] inline Four at_least(Four values, std::int32_t least) {
  return at_least(values, vdupq_n_s32(least));
}
[[gnu::always_inline]] inline Four at_most(Four values, std::int32_t most) {
  return vminq_s32(values, vdupq_n_s32(most));
}

[[gnu::always_inline]] inline Four saturate(Four values, std::int32_t limit) {
  return at_least(at_most(values, limit), -limit);
}

[[gnu::always_inline]] inline Four sign(Four values) { return saturate(values, 1); }
[[gnu::always_inline]] inline Four rescale(Four values, int shift) {
  return vrshlq_n_s32(values, -shift);
}
[[gnu::always_inline]] inline Four round_shift(Four values, int shift) {
  return rescale(values, shift);
}

template <bool Partial>
[[gnu::always_inline]] inline Four clip(Index<Partial> /*at*/, Four values, std::int32_t limit,
                                        int& clipped) {
  const Four held = saturate(values, limit);
#ifdef __clang__
  clipped = vaddvaq_p_s32(clipped, vdupq_n_s32(1), vcmpneq_s32(held, values));
#else  // GCC would pass the predicate through a core register
  asm("vpt.i32 ne, %q1, %q2\n vaddvat.s32 %0, %q3"
      : "+Te"(clipped)
      : "w"(held), "w"(values), "w"(vdupq_n_s32(1))
      : "p0");
#endif
  return held;
}

[[gnu::always_inline]] inline void add_up(std::uint32_t& total, Four values) {
  total = vaddvaq_u32(total, uint32x4_t(values));
}

[[gnu::always_inline]] inline void add_products(std::int64_t& total, Four left, Four right) {
  total = vmlaldavaq_s32(total, left, right);
}

[[gnu::always_inline]] inline void raise_peak(std::int32_t& peak, Four values) {
  peak = static_cast<std::int32_t>(vmaxavq_s32(peak, values));
}

/// See ../portable/lanes.hpp.
[[gnu::always_inline]] inline bool attenuate(std::int16_t* values, int count, std::int32_t& gain,
                                             int shift, std::int32_t limit) {
  if (shift < 17) return false;
  const int halved = gain >> 15;  // VQDMULH takes a factor under 2^15, and drops 15 bits
  std::int32_t peak = 0;
  // clang-format off
  asm volatile(
      "vmov.i16 q1, #0\n"
      "dlstp.16 lr, %[count]\n"
      "1: vldrh.16 q0, [%[values]]\n"
      "vqdmulh.s16 q0, q0, %[factor]\n"
      "vrshl.s16 q0, %[left]\n"
      "vmaxa.s16 q1, q0\n"
      "vstrh.16 q0, [%[values]], #16\n"
      "letp lr, 1b\n"
      "vmaxv.u16 %[peak], q1\n"
      : [values] "+&r"(values), [peak] "+&r"(peak)
      : [count] "r"(count), [factor] "r"(gain >> halved), [left] "r"(15 + halved - shift)
      : "lr", "q0", "q1", "memory");
  // clang-format on
  gain = 1 << shift;
  return peak <= limit;
}

[[gnu::noinline]] inline std::int64_t dot(const std::int16_t* left, const std::int16_t* right,
                                          int count) {
  std::int64_t sum = 0;
  for (unsigned eights = count / 8U; eights != 0; --eights, left += 8, right += 8) {
    sum = vmlaldavaq_s16(sum, vldrhq_s16(left), vldrhq_s16(right));
  }
  const mve_pred16_t inside = vctp16q(count % 8U);
  return vmlaldavaq_s16(sum, vldrhq_z_s16(left, inside), vldrhq_z_s16(right, inside));
}

/// Of one or more values.
[[gnu::noinline]] inline std::int64_t sum_of_squares(const std::int16_t* values, int count) {
  register std::uint32_t low asm("r2") = 0;  // the halves of a long sum are an even and an odd one
  register std::uint32_t high asm("r3") = 0;
  // clang-format off
  asm("dlstp.16 lr, %[count]\n"
      "1: vldrh.16 q0, [%[values]], #16\n"
      "vmlalva.s16 %[low], %[high], q0, q0\n"
      "letp lr, 1b\n"
      : [values] "+&r"(values), [low] "+&r"(low), [high] "+&r"(high)
      : [count] "r"(count)
      : "lr", "q0", "memory");
  // clang-format on
  return static_cast<std::int64_t>(std::uint64_t{high} << 32 | low);
}

}  // namespace qcortex::QCORTEX_KERNEL
