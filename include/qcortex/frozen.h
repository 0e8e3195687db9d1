/* A model that no longer learns: two constant matrices, which can stay in flash. These calls need
 * no learner and no memory of their own, and an interrupt handler may make them. */
#ifndef QCORTEX_FROZEN_H
#define QCORTEX_FROZEN_H

#include <stdint.h>

enum { QCORTEX_MAX_MATRIX_SHIFT = 31 };

/* out[r] = (entries[r] . in + offsets[r]) / 2^shifts[r], rounded down and saturated. The offset
 * includes the half that rounds to nearest. No input can overflow the sum, given the limits below.
 */
typedef struct qcortex_matrix {
  int32_t rows;
  int32_t columns;
  const int32_t* entries; /* rows x columns. The magnitudes in a row add up to less than 2^31 */
  const int64_t* offsets; /* within +-2^62 */
  const uint8_t* shifts;  /* 1 to QCORTEX_MAX_MATRIX_SHIFT */
} qcortex_matrix;

#ifdef __cplusplus
extern "C" {
#endif

/* With a model's filters, encodes raw values. With its patterns, reconstructs them from codes.
 * `in` and `out` must not overlap. */
void qcortex_apply(const qcortex_matrix* matrix, const int32_t* in, int32_t* out);

/* Takes out of `raw`, in place, what the `count` neurons listed in `without` put there. `codes` are
 * those of `raw`. No neuron may be listed twice. */
void qcortex_clean(const qcortex_matrix* patterns, const int32_t* codes, const uint16_t* without,
                   int count, int32_t* raw);

#ifdef __cplusplus
}
#endif

#endif
