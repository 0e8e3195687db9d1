#include "from_c.h"

#include <string.h>

typedef struct {
  uint8_t* next;
  size_t room;
} Sink;

static int append(void* context, const void* bytes, size_t size) {
  Sink* sink = context;
  if (size > sink->room) return 0;
  memcpy(sink->next, bytes, size);
  sink->next += size;
  sink->room -= size;
  return 1;
}

qcortex_status save_to_memory(qcortex_learner* learner, uint8_t* bytes, size_t room) {
  Sink sink = {bytes, room};
  return qcortex_save(learner, append, &sink);
}

qcortex_learner* learn_in_two_halves(const qcortex_engine* engine, int16_t* samples,
                                     size_t patches) {
  static uint8_t first[QCORTEX_MEMORY(C_INPUTS, C_NEURONS)];
  static uint8_t second[QCORTEX_MEMORY(C_INPUTS, C_NEURONS) + 1];
  static uint8_t state[4096];
  qcortex_learner* learner;
  if (qcortex_create(&learner, engine, C_INPUTS, C_NEURONS, C_SEED, first, sizeof first))
    return NULL;
  qcortex_learn(learner, samples, patches / 2);

  const size_t size = qcortex_state_size(learner);
  if (save_to_memory(learner, state, sizeof state)) return NULL;
  if (qcortex_load(&learner, engine, state, size, second + 1, sizeof second - 1)) return NULL;
  qcortex_learn(learner, samples + patches / 2 * C_INPUTS, patches - patches / 2);
  return learner;
}
