/* The learning rule's settings, for C. docs/arithmetic.md defines each. */
#ifndef QCORTEX_SETTINGS_H
#define QCORTEX_SETTINGS_H

#include <stdint.h>

enum { QCORTEX_Q16, QCORTEX_Q8 };
enum {
  QCORTEX_CAUCHY,
  QCORTEX_ABS,
  QCORTEX_EXP,
  QCORTEX_SKEWNESS,
  QCORTEX_KURTOSIS,
  QCORTEX_SQUARES
};
enum { QCORTEX_CONSTRAINT, QCORTEX_PENALTY };
enum { QCORTEX_MOVE, QCORTEX_REST, QCORTEX_UNDO };
enum { QCORTEX_NEAREST, QCORTEX_TRUNCATE, QCORTEX_STOCHASTIC };

/* A constant of the rule, from a literal such as 1.2. The compiler does the arithmetic. */
#define QCORTEX_CONSTANT(value) ((uint32_t)(((value)*33554432.0 + 1) / 2))

typedef struct qcortex_format {
  int8_t bits;
  int8_t fraction;
  uint8_t rounding; /* QCORTEX_NEAREST and so on */
} qcortex_format;

/* Start from qcortex_default_settings, since later releases may add fields. */
typedef struct qcortex_settings {
  int32_t inputs;
  int32_t neurons;
  uint32_t seed;
  uint8_t objective; /* these two decide the other defaults */
  uint8_t decorrelation;
  uint8_t reversal;
  uint8_t adapt_polarity; /* 1 lets a neuron turn to a sub-Gaussian source */
  uint32_t window;        /* the fewest patches in an update */
  uint32_t anneal;        /* updates over which the floor falls */
  uint32_t fine;          /* after those, updates until their patches double; 0 for no fine phase */
  uint32_t rows;          /* of data that are shuffled and repeated; 0 for an endless stream */
  /* Each is a QCORTEX_CONSTANT. */
  uint32_t growth, shrink, first_step, first_floor, last_floor, ceiling, carry, contrast_limit,
      lambda;
  qcortex_format input, response, drive, trace, weight, step;
  uint8_t byte_weights; /* 1 if neurons respond with an 8-bit copy of their weights */
} qcortex_settings;

#ifdef __cplusplus
extern "C" {
#endif

/* What `qcortex learn` would use on a stream. `precision` is QCORTEX_Q16 or QCORTEX_Q8. */
qcortex_settings qcortex_default_settings(int inputs, int neurons, int precision, int objective,
                                          int decorrelation);

/* Null if the general engine can run `settings`, else the reason why not. */
const char* qcortex_settings_fault(const qcortex_settings* settings);

#ifdef __cplusplus
}
#endif

#endif
