/* The core for C99. Nothing here allocates, and a learner lives in memory that the caller lends. */
#ifndef QCORTEX_QCORTEX_H
#define QCORTEX_QCORTEX_H

#include <stddef.h>
#include <stdint.h>

#include "qcortex/frozen.h"
#include "qcortex/settings.h"
#include "qcortex/whitener.h"

/* Of this target's kernels: the most by which they pad a row, the patches that they take at once,
 * and the bytes that those need for each input and besides. */
#if defined(__ARM_FEATURE_MVE)
enum { QCORTEX_LANE = 8, QCORTEX_BLOCK = 96, QCORTEX_PANEL = 384, QCORTEX_TILE = 4608 };
#elif defined(__ARM_FEATURE_SIMD32) && __ARM_ARCH_PROFILE == 'M'
enum { QCORTEX_LANE = 4, QCORTEX_BLOCK = 16, QCORTEX_PANEL = 64, QCORTEX_TILE = 768 };
#elif defined(__ARM_NEON) || (defined(__arm__) && defined(__linux__))
enum { QCORTEX_LANE = 4, QCORTEX_BLOCK = 48, QCORTEX_PANEL = 196, QCORTEX_TILE = 3072 };
#elif defined(__x86_64__) || defined(__AVX2__)
enum { QCORTEX_LANE = 64, QCORTEX_BLOCK = 192, QCORTEX_PANEL = 768, QCORTEX_TILE = 12288 };
#else
enum { QCORTEX_LANE = 1, QCORTEX_BLOCK = 16, QCORTEX_PANEL = 0, QCORTEX_TILE = 384 };
#endif

/* Enough bytes for a q16 or q8 learner, as a constant. */
#define QCORTEX_MEMORY(inputs, neurons)                                  \
  ((size_t)((inputs) + QCORTEX_LANE - 1) / QCORTEX_LANE * QCORTEX_LANE * \
       (10 * (neurons) + QCORTEX_PANEL + 2) +                            \
   (56 + 10 * sizeof(void*)) * (neurons) + QCORTEX_TILE + 4608 + 48 * sizeof(void*))

#ifdef __cplusplus
extern "C" {
#endif

typedef struct qcortex_learner qcortex_learner;
typedef struct qcortex_engine qcortex_engine;

/* Firmware links only those that it names. The general one runs any model, and is the largest. */
extern const qcortex_engine qcortex_q16, qcortex_q8, qcortex_general;

typedef enum qcortex_status {
  QCORTEX_OK,
  QCORTEX_UNSUITED,     /* the engine cannot run these sizes, or this state */
  QCORTEX_SMALL_MEMORY, /* see qcortex_memory_to_create and qcortex_memory_to_load */
  QCORTEX_DAMAGED,      /* the state is cut short, or fails its CRC */
  QCORTEX_TOO_NEW,      /* the state is from a later release */
  QCORTEX_WRITE_FAILED
} qcortex_status;

typedef struct qcortex_counters {
  uint64_t patches;
  uint64_t updates;
  uint64_t still_windows; /* in which the input stood still, so that nothing was changed */
  uint64_t broadcasts;
  uint64_t multiply_accumulates;
  uint64_t saturations; /* of responses, drives, traces and weights together */
} qcortex_counters;

/* The name of the kernel that learners use on this processor, such as "smlad" or "portable". */
const char* qcortex_kernel(void);

/* The exact bytes needed, at any alignment; 0 if creating or loading is sure to fail. */
size_t qcortex_memory_to_create(const qcortex_engine* engine, int inputs, int neurons);
size_t qcortex_memory_for(const qcortex_engine* engine, const qcortex_settings* settings);
size_t qcortex_memory_to_load(const qcortex_engine* engine, const void* state, size_t state_size);

/* Starts from seeded random weights, with the defaults of `qcortex learn`. On failure, both this
 * and qcortex_load leave *learner null. */
qcortex_status qcortex_create(qcortex_learner** learner, const qcortex_engine* engine, int inputs,
                              int neurons, uint32_t seed, void* memory, size_t memory_size);

/* The same with any settings. qcortex_settings_fault says what is wrong with unsound ones. */
qcortex_status qcortex_create_with(qcortex_learner** learner, const qcortex_engine* engine,
                                   const qcortex_settings* settings, void* memory,
                                   size_t memory_size);

/* Replaces the weights with neurons x inputs values that have 14 fraction bits. */
void qcortex_set_weights(qcortex_learner* learner, const int16_t* weights);

/* Goes on from the bytes of qcortex_save or `qcortex export`. They may be in flash. */
qcortex_status qcortex_load(qcortex_learner** learner, const qcortex_engine* engine,
                            const void* state, size_t state_size, void* memory, size_t memory_size);

/* Takes the next piece of a state, and returns 0 if it could not. */
typedef int (*qcortex_write)(void* context, const void* bytes, size_t size);

/* Hands qcortex_state_size bytes to `write`, piece by piece, so that no copy is needed. */
qcortex_status qcortex_save(qcortex_learner* learner, qcortex_write write, void* context);
size_t qcortex_state_size(qcortex_learner* learner);

/* Turn one raw patch into `whitener->inputs` samples, which have 8 fraction bits. */
void qcortex_whiten_u8(const qcortex_whitener* whitener, const uint8_t* raw, int16_t* samples);
void qcortex_whiten_u16(const qcortex_whitener* whitener, const uint16_t* raw, int16_t* samples);
void qcortex_whiten_i16(const qcortex_whitener* whitener, const int16_t* raw, int16_t* samples);
void qcortex_whiten_i32(const qcortex_whitener* whitener, const int32_t* raw, int16_t* samples);

/* Both take patches x inputs samples, OVERWRITE them, and return how many saturated. They are
 * fastest on a multiple of QCORTEX_BLOCK patches, and give the same bits for any number. */
size_t qcortex_learn(qcortex_learner* learner, int16_t* samples, size_t patches);
/* Writes patches x neurons responses, with qcortex_response_fraction fraction bits. */
size_t qcortex_encode(qcortex_learner* learner, int16_t* samples, size_t patches,
                      int32_t* responses);
int qcortex_response_fraction(const qcortex_learner* learner);

int qcortex_inputs(const qcortex_learner* learner);
int qcortex_neurons(const qcortex_learner* learner);
/* With 14 fraction bits. */
int16_t qcortex_weight(const qcortex_learner* learner, int neuron, int input);
qcortex_settings qcortex_read_settings(const qcortex_learner* learner);
qcortex_counters qcortex_read_counters(const qcortex_learner* learner);

#ifdef __cplusplus
}
#endif

#endif
