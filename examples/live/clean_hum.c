/* Separates 8 raw channels and takes the mains hum out of them, starting from nothing. An interrupt
 * cleans each sample as it comes, while the main loop learns and decides which source is the hum.
 * port.h stands in for the converter, the consumer of the cleaned samples and the flash. */

#include <qcortex/live.h>

#include "port.h"
#include "timer.h"

enum {
  CHANNELS = 8,
  MAINS_PERIOD = 5, /* in samples: 50 Hz at 250 Hz */
  QUEUE = 32        /* samples that may come during the longest call of qcortex_live_learn */
};

typedef struct {
  int32_t raw[CHANNELS];
  int32_t sources[CHANNELS];
} sample;

static uint8_t memory[QCORTEX_LIVE_MEMORY(CHANNELS)];
static qcortex_tracker* tracker;

static volatile sample queue[QUEUE];
static volatile uint32_t taken, learned;
static volatile int ended;
static volatile int hum = -1; /* the source to take out, if any */

static void on_sample(void) {
  int16_t counts[CHANNELS];
  sample now;
  if (taken - learned == QUEUE) return; /* a file can wait; a real converter would lose one */
  if (!port_read_patch(counts, sizeof counts)) {
    timer_stop();
    ended = 1;
    return;
  }
  for (int i = 0; i < CHANNELS; ++i) now.raw[i] = counts[i];
  qcortex_live_separate(tracker, now.raw, now.sources);
  queue[taken % QUEUE] = now;
  taken = taken + 1;

  const uint16_t without = (uint16_t)hum;
  qcortex_clean(&qcortex_live_latest(tracker)->patterns, now.sources, &without, hum >= 0, now.raw);
  port_send_codes(now.raw, sizeof now.raw);
}

static int32_t size_of(int32_t value) { return value < 0 ? -value : value; }

/* The hum is the source that changes from sample to sample, and hardly from period to period. */
static int find_hum(const int32_t* sources) {
  static int32_t earlier[MAINS_PERIOD][CHANNELS], by_sample[CHANNELS], by_period[CHANNELS];
  const int32_t* last = earlier[(learned + MAINS_PERIOD - 1) % MAINS_PERIOD];
  int32_t* period_ago = earlier[learned % MAINS_PERIOD];
  int found = -1;
  for (int n = 0; n < CHANNELS; ++n) {
    const int32_t value = sources[n] / 256;
    by_sample[n] += (size_of(value - last[n]) * 16 - by_sample[n]) / 256;
    by_period[n] += (size_of(value - period_ago[n]) * 16 - by_period[n]) / 256;
    period_ago[n] = value;
    if (2 * by_period[n] < by_sample[n]) found = n;
  }
  return found;
}

int main(void) {
  const qcortex_status status = qcortex_live_create(&tracker, CHANNELS, 0, memory, sizeof memory);
  if (status != QCORTEX_OK) port_stop(status);
  port_start();
  timer_start(on_sample);
  while (!ended || learned != taken) {
    if (learned == taken) continue;
    const sample oldest = queue[learned % QUEUE];
    hum = find_hum(oldest.sources);
    learned = learned + 1;
    qcortex_live_learn(tracker, oldest.raw, 1);
  }
  port_stop(qcortex_live_save(tracker, port_write_state, NULL));
}
