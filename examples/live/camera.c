/* Learns fields from a camera's raw 8 x 8 patches, with no PCA and nothing from a PC. When the
 * patches end, it sends each neuron's pattern and saves its state. It needs 330 KB of RAM. */

#include <qcortex/live.h>

#include "port.h"

enum { PIXELS = 64 };

static uint8_t memory[QCORTEX_LIVE_MEMORY(PIXELS)];

int main(void) {
  qcortex_tracker* tracker;
  const qcortex_status status = qcortex_live_create(&tracker, PIXELS, 0, memory, sizeof memory);
  if (status != QCORTEX_OK) port_stop(status);

  port_start();
  uint8_t patch[PIXELS];
  int32_t pixels[PIXELS];
  while (port_read_patch(patch, sizeof patch)) {
    for (int i = 0; i < PIXELS; ++i) pixels[i] = patch[i];
    qcortex_live_learn(tracker, pixels, 1);
  }

  /* A field is the patch that one source stands for, here at 4 deviations. */
  int32_t sources[PIXELS] = {0};
  for (int n = 0; n < PIXELS; ++n) {
    sources[n] = 4 << QCORTEX_LIVE_FRACTION;
    qcortex_apply(&qcortex_live_latest(tracker)->patterns, sources, pixels);
    port_send_codes(pixels, sizeof pixels);
    sources[n] = 0;
  }
  port_stop(qcortex_live_save(tracker, port_write_state, NULL));
}
