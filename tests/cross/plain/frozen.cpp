// Prints the ticks that encoding 1000 samples takes with the frozen model of model.h, and the
// codes.

#include "probe.hpp"
#include "qcortex.h"
// The library's header comes first.
#include "model.h"

int main() {
  std::int32_t raw[MODEL_RAW_INPUTS];
  std::int32_t codes[MODEL_NEURONS];
  for (int i = 0; i < MODEL_RAW_INPUTS; ++i) raw[i] = 100 * i - 300;
  start_stopwatch();
  for (int sample = 0; sample < 1000; ++sample) qcortex_apply(&model_filters, raw, codes);
  print(stopwatch());
  for (const std::int32_t code : codes) print(code);
  finish(0);
}
