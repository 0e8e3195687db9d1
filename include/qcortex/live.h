/* Live streams for C99: raw samples in; their sources, or the cleaned samples, out. Nothing here
 * allocates. docs/live.md is the guide. */
#ifndef QCORTEX_LIVE_H
#define QCORTEX_LIVE_H

#include <stddef.h>
#include <stdint.h>

#include "qcortex/frozen.h"
#include "qcortex/qcortex.h"

enum {
  QCORTEX_LIVE_MAX_CHANNELS = 128,
  QCORTEX_LIVE_FRACTION = 16 /* bits of a source, whose variance is about 1 */
};

/* The samples between two updates. */
#define QCORTEX_LIVE_WINDOW(neurons) \
  ((neurons) <= 16 ? 32 : (neurons) <= 32 ? 64 : (neurons) <= 64 ? 128 : 256)

/* Enough bytes for a tracker, as a constant. */
#define QCORTEX_LIVE_MEMORY(channels)                                                 \
  ((size_t)((channels) + QCORTEX_LANE - 1) / QCORTEX_LANE * QCORTEX_LANE *            \
       (12 * (channels) + 14 * QCORTEX_BLOCK) +                                       \
   (size_t)(channels) * (52 * (channels) + 4 * QCORTEX_LIVE_WINDOW(channels) + 256) + \
   (size_t)80 * QCORTEX_BLOCK + 1024)

typedef struct qcortex_tracker qcortex_tracker;

/* For the calls of frozen.h. */
typedef struct qcortex_live_filters {
  qcortex_matrix filters;  /* from raw samples to sources */
  qcortex_matrix patterns; /* and back */
} qcortex_live_filters;

typedef enum qcortex_live_state {
  QCORTEX_SETTLING, /* it has not heard enough yet */
  QCORTEX_LOCKED,   /* the filters fit, and follow slow changes */
  QCORTEX_CHANGED,  /* they stopped fitting, and are being learned again */
  QCORTEX_QUIET     /* the input is far softer than it was, so the filters are held */
} qcortex_live_state;

typedef enum qcortex_channel_state {
  QCORTEX_GOOD,
  QCORTEX_FLAT,     /* dead or railed: its value stands still */
  QCORTEX_FAINT,    /* far softer than it was, unlike the others */
  QCORTEX_DEPENDENT /* a copy or a sum of other channels */
} qcortex_channel_state;

typedef struct qcortex_live_report {
  uint64_t samples;
  uint64_t quiet_samples; /* from which nothing was learned */
  uint32_t changes;       /* from locked to changed */
  uint32_t memory;        /* about how many of the latest samples the filters rest on */
  qcortex_live_state state;
} qcortex_live_report;

#ifdef __cplusplus
extern "C" {
#endif

/* The exact bytes needed, at any alignment; 0 if creating or loading is sure to fail. */
size_t qcortex_live_memory_to_create(int channels);
size_t qcortex_live_memory_to_load(const void* state, size_t state_size);

/* Starts from nothing. `longest_memory` is in samples, and 0 leaves it to the rule. On failure,
 * both this and qcortex_live_load leave *tracker null. */
qcortex_status qcortex_live_create(qcortex_tracker** tracker, int channels, uint32_t longest_memory,
                                   void* memory, size_t memory_size);

/* Goes on from the bytes of qcortex_live_save or `qcortex export`. They may be in flash. */
qcortex_status qcortex_live_load(qcortex_tracker** tracker, const void* state, size_t state_size,
                                 void* memory, size_t memory_size);

qcortex_status qcortex_live_save(qcortex_tracker* tracker, qcortex_write write, void* context);
size_t qcortex_live_state_size(qcortex_tracker* tracker);

/* Takes count x channels raw values, in time order. The call that fills a window updates. */
void qcortex_live_learn(qcortex_tracker* tracker, const int32_t* raw, size_t count);

/* An interrupt handler may make the next three calls while the main loop is in any other. */

/* One sample's sources: one for each neuron. They must not overlap `raw`. */
void qcortex_live_separate(const qcortex_tracker* tracker, const int32_t* raw, int32_t* sources);

/* Takes the `count` sources listed in `without` out of one sample, in place. `sources` has room for
 * all neurons, and only those listed are written. None may be listed twice. */
void qcortex_live_clean(const qcortex_tracker* tracker, const uint16_t* without, int count,
                        int32_t* raw, int32_t* sources);

/* The latest filters. They stay as they are until a whole further window has been learned. */
const qcortex_live_filters* qcortex_live_latest(const qcortex_tracker* tracker);

qcortex_live_report qcortex_live_read_report(const qcortex_tracker* tracker);
qcortex_channel_state qcortex_live_channel(const qcortex_tracker* tracker, int channel);

#ifdef __cplusplus
}
#endif

#endif
