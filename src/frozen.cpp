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

}  // namespace

void qcortex_apply(const qcortex_matrix* matrix, const int32_t* in, int32_t* out) {
  const qcortex_matrix m = *matrix;
  const std::int32_t* entry = m.entries;
  const std::int32_t* const fours_end = in + (m.columns & ~3);
  const std::int32_t* const end = in + m.columns;
  for (int row = 0; row < m.rows; ++row) {
    std::int64_t sum = m.offsets[row];
    const std::int32_t* value = in;
    for (; value != fours_end; value += 4, entry += 4) {
#pragma GCC unroll 4
      for (int i = 0; i < 4; ++i) sum += std::int64_t{entry[i]} * value[i];
    }
    while (value != end) sum += std::int64_t{*entry++} * *value++;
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
