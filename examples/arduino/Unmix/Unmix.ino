// Two neurons learn to pull apart two signals that arrive mixed. The sketch makes the signals
// itself, so it needs no wiring. The weights that it prints end near (0.8, 0.6) and (-0.6, 0.8),
// in either order and with either sign.

#include <qcortex.h>

const int channels = 2;

static uint8_t memory[QCORTEX_MEMORY(channels, channels)];
static qcortex_learner* learner;

// Mostly quiet, now and then loud. The variance is 1, in the core's format of 8 fraction bits.
static long source() { return random(4) == 0 ? random(-887, 888) : 0; }

void setup() {
  Serial.begin(115200);
  if (qcortex_create(&learner, &qcortex_q16, channels, channels, 1, memory, sizeof memory) !=
      QCORTEX_OK) {
    Serial.println("qcortex could not start");
  }
}

void loop() {
  if (learner == NULL) return;
  for (int i = 0; i < 10000; ++i) {
    const long a = source(), b = source();
    int16_t mixed[channels] = {(int16_t)((4 * a - 3 * b) / 5), (int16_t)((3 * a + 4 * b) / 5)};
    qcortex_learn(learner, mixed, 1);
  }
  for (int neuron = 0; neuron < channels; ++neuron) {
    for (int input = 0; input < channels; ++input) {
      Serial.print(qcortex_weight(learner, neuron, input) / 16384.0);
      Serial.print(" ");
    }
  }
  Serial.println("");
}
