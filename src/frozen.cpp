#include "qcortex/frozen.h"

#include <cstdint>

namespace {

/// sum / 2^shift, rounded down and saturated. In halves, which 32-bit processors shift faster.
[[gnu::always_inline]] inline std::int32_t narrow(std::int64_t sum, int shift) {
  const auto low = static_cast<std::uint32_t>(sum);
  const auto high = static_cast<std::uint32_t>(sum >> 32);
  const auto result = static_cast<std::int32_t>(low >> shift | high << (32 - shift));
  const std::int32_t beyond = static_cast<std::int32_t>(high) >> shift;
  return beyond == result >> 31 ? result : (beyond >> 31) ^ INT32_MAX;
}

/// Adds products four at a time until `value` is at `end`, where it must not start.
[[gnu::always_inline]] inline void add_fours(std::int64_t& sum, const std::int32_t*& entry,
                                             const std::int32_t* value, const std::int32_t* end) {
#if defined(__thumb2__) && defined(__OPTIMIZE__)
  // Compilers load one value at a time here, which takes half as many instructions again.
  asm("1: .rept 2\n"
      "ldrd r0, r1, [%[entry]], #8\n"
      "ldrd r2, r3, [%[value]], #8\n"
      "smlal %Q[sum], %R[sum], r0, r2\n"
      "smlal %Q[sum], %R[sum], r1, r3\n"
      ".endr\n"
      "cmp %[value], %[end]\n"
      "bne 1b\n"
      : [sum] "+&r"(sum), [entry] "+&r"(entry), [value] "+&r"(value)
      : [end] "r"(end)
      : "r0", "r1", "r2", "r3", "cc", "memory");
#else
  while (value != end) sum += std::int64_t{*entry++} * *value++;
#endif
}

}  // namespace

void qcortex_apply(const qcortex_matrix* matrix, const int32_t* in, int32_t* out) {
  const qcortex_matrix m = *matrix;
  const std::int32_t* entry = m.entries;
  const std::int32_t* const end = in + m.columns;
  const std::int32_t* const fours = in + m.columns % 4U;
  for (int row = 0; row < m.rows; ++row) {
    std::int64_t sum = m.offsets[row];
    const std::int32_t* value = in;
    while (value != fours) sum += std::int64_t{*entry++} * *value++;
    if (value != end) add_fours(sum, entry, value, end);
    out[row] = narrow(sum, m.shifts[row]);
  }
}

void qcortex_clean(const qcortex_matrix* patterns, const int32_t* codes, const uint16_t* without,
                   int count, int32_t* raw) {
  const qcortex_matrix m = *patterns;
  const std::int32_t* entries = m.entries;
  for (int row = 0; row < m.rows; ++row, entries += m.columns) {
    const int shift = m.shifts[row];
    std::int64_t sum = (std::int64_t{raw[row]} << shift) + (1 << (shift - 1));
    for (int i = 0; i < count; ++i) sum -= std::int64_t{entries[without[i]]} * codes[without[i]];
    raw[row] = narrow(sum, shift);
  }
}
