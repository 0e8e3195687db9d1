// Prints the kernel's name and then, for each engine, its state's CRC and the ticks that it took.

#include <initializer_list>

#include "probe.hpp"
#include "qcortex.h"
#include "qcortex_crc.hpp"
#include "qcortex_random.hpp"

#ifndef SIZE
#define SIZE (__ARM_ARCH == 6 ? 12 : 99)
#endif

int main() {
  constexpr int batch = 96;
  static std::uint8_t memory[QCORTEX_MEMORY(SIZE, SIZE)];
  static std::int16_t samples[batch * SIZE];
  print(qcortex_kernel());
  print("\n");
  for (const qcortex_engine* engine : {&qcortex_q16, &qcortex_q8, &qcortex_general}) {
    qcortex_learner* learner;
    if (qcortex_create(&learner, engine, SIZE, SIZE, 1, memory, sizeof memory) != 0) finish(2);
    const std::size_t spare = sizeof memory - qcortex_memory_to_create(&qcortex_q16, SIZE, SIZE);
    if (sizeof(void*) == 4 && spare > sizeof memory / 25 + 256) finish(3);
    std::uint32_t ticks = 0;
    for (std::uint32_t call = 0; qcortex_read_counters(learner).updates < 1; ++call) {
      for (int i = 0; i < batch * SIZE; ++i) {
        const auto level = static_cast<std::int16_t>(qcortex::Random(call).at(i));
        samples[i] = level / ((level & 3) == 0 ? 48 : 512);
      }
      start_stopwatch();
      qcortex_learn(learner, samples, batch);
      ticks += stopwatch();
    }
    // Adding one keeps a checkpoint's own CRC from cancelling what came before it.
    const auto add = [](void* crc, const void* bytes, std::size_t size) {
      auto& sum = *static_cast<std::uint32_t*>(crc);
      sum = qcortex::crc32(bytes, size, sum) + 1;
      return 1;
    };
    std::uint32_t crc = 0;
    qcortex_save(learner, add, &crc);
    print(crc);
    print(ticks);
  }
  // Six columns take both of its loops.
  static const std::int32_t entries[] = {7, -900, 3, 40000, -5, 6},
                            raw[] = {1, -2, 30, 400000, 5, 6};
  static const std::int64_t offset = -3;
  static const std::uint8_t shift = 9;
  const qcortex_matrix matrix{1, 6, entries, &offset, &shift};
  std::int32_t code;
  qcortex_apply(&matrix, raw, &code);
  print(code);
  finish(0);
}
