/* Integer whitening as constant data, for C and C++. `qcortex export` writes one. */
#ifndef QCORTEX_WHITENER_H
#define QCORTEX_WHITENER_H

#include <stdint.h>

enum { QCORTEX_MAX_RAW_INPUTS = 32768, QCORTEX_MAX_WHITENER_SHIFT = 60 };

/* sample[k] = (matrix[k] . raw + fine[k] . raw / 2^16 - offsets[k]) / 2^shifts[k] */
typedef struct qcortex_whitener {
  int32_t raw_inputs;     /* at most QCORTEX_MAX_RAW_INPUTS */
  int32_t inputs;         /* the components that the neurons hear */
  const int16_t* matrix;  /* inputs x raw_inputs */
  const int16_t* fine;    /* 16 more bits of each entry, or null where `matrix` is enough */
  const int64_t* offsets; /* what each row makes of the mean patch: within +-2^62 */
  const uint8_t* shifts;  /* at most QCORTEX_MAX_WHITENER_SHIFT */
} qcortex_whitener;

#endif
