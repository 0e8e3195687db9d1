/* Whitens 8-bit raw patches, encodes each, and goes on learning from it. Then it saves its state.
 * port.h stands in for the sensor, the consumer of the codes and the flash. */

#include <qcortex/qcortex.h>
#include <string.h>

#include "model.h" /* from `qcortex export` */
#include "port.h"

enum { BATCH = 16 }; /* patches that wait to be learned: a multiple of QCORTEX_BLOCK is fastest */

static uint8_t memory[MODEL_MEMORY];
static uint8_t raw[MODEL_RAW_INPUTS];
static int16_t waiting[BATCH][MODEL_INPUTS];

static void encode(qcortex_learner* learner, const int16_t* white) {
  static int16_t copy[MODEL_INPUTS]; /* encoding overwrites its samples */
  static int32_t responses[MODEL_NEURONS];
  memcpy(copy, white, sizeof copy);
  qcortex_encode(learner, copy, 1, responses);
  port_send_codes(responses, sizeof responses);
}

int main(void) {
  qcortex_learner* learner;
  qcortex_status status =
      qcortex_load(&learner, MODEL_ENGINE, model_state, sizeof model_state, memory, sizeof memory);
  if (status != QCORTEX_OK) port_stop(status);

  port_start();
  size_t count;
  do {
    for (count = 0; count < BATCH && port_read_patch(raw, sizeof raw); ++count) {
      qcortex_whiten_u8(&model_whitener, raw, waiting[count]);
      encode(learner, waiting[count]);
    }
    qcortex_learn(learner, &waiting[0][0], count);
  } while (count == BATCH);

  port_stop(qcortex_save(learner, port_write_state, NULL));
}
