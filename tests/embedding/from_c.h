/* Uses of the C interface that a C compiler compiles. c_interface_test.cpp judges the results. */
#ifndef FROM_C_H
#define FROM_C_H

#include "qcortex/qcortex.h"

#ifdef __cplusplus
extern "C" {
#endif

enum { C_INPUTS = 7, C_NEURONS = 5, C_SEED = 3 };

/* Learns from half of the patches, saves, loads into other memory, and learns from the rest.
 * Returns null if any step failed. */
qcortex_learner* learn_in_two_halves(const qcortex_engine* engine, int16_t* samples,
                                     size_t patches);

/* Saves into `room` bytes. */
qcortex_status save_to_memory(qcortex_learner* learner, uint8_t* bytes, size_t room);

#ifdef __cplusplus
}
#endif

#endif
