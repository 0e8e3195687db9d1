// Prints a CRC for each of many sizes, settings and alignments. A Cortex-M must print what the
// host does, while its MPU forbids the bytes that follow the last patch of each call.

#include <algorithm>
#include <array>

#include "kernels/kernel.hpp"
#include "qcortex/checkpoint.hpp"
#include "qcortex/crc.hpp"
#include "qcortex/engine.hpp"
#include "qcortex/live.h"
#include "qcortex/qcortex.h"
#include "qcortex/whitener.hpp"

#ifdef __linux__
#include <cstdio>
#include <cstdlib>
#else
#include "firmware_model/boards/cortex_m/registers.hpp"
#include "firmware_model/boards/cortex_m/semihosting.hpp"
#endif

using namespace qcortex;

namespace {

constexpr int most_inputs = 113;
constexpr int most_patches = 2 * 96 + 3;

struct alignas(32) {
  std::array<std::byte, 512> before;
  std::array<std::byte, 32> forbidden;
} fence;

#ifdef __linux__
void print(const char* text) { std::fputs(text, stderr); }
void finish(int status) { std::exit(status); }
void raise_fence() {}
#else
void print(const char* text) { board::semihosting::print(text); }
void finish(int status) { board::semihosting::exit(status); }

void raise_fence() {
  constexpr std::uintptr_t control = 0xe000ed94, number = control + 4, base = control + 8,
                           attributes = control + 12;
  const auto start = reinterpret_cast<std::uintptr_t>(&fence.forbidden);
  // ARMv7-M has regions with no access. ARMv8-M faults where two regions overlap.
  for (std::uint32_t region = 0; region < 2; ++region) {
    board::word_at(number) = region;
    board::word_at(base) = start;
    board::word_at(attributes) = (__ARM_ARCH >= 8 ? start : 4 << 1) | 1;
  }
  board::word_at(control) = 5;  // on, over the default map
}
#endif

template <class Value>
Value* at_fence(int count) {
  return reinterpret_cast<Value*>(fence.forbidden.data()) - count;
}

struct Digest final : Archive {
  std::uint32_t sum = 0;

  // Adding one keeps a checkpoint's own CRC from cancelling what came before it.
  bool transfer(void* data, std::size_t size) override {
    sum = crc32(data, size, sum) + 1;
    return true;
  }

  void report() const {
    char line[] = "12345678\n";
    for (int digit = 0; digit < 8; ++digit) line[digit] = "0123456789abcdef"[sum >> 4 * digit & 15];
    print(line);
  }
};

Settings drawn_settings(Random random, int inputs, int variant) {
  const auto objective =
      variant < 2 ? Objective::cauchy : static_cast<Objective>(random.below(objective_count, 0));
  const bool penalty = variant == 3 && random.below(2, 1) == 0;
  const int neurons = 1 + static_cast<int>(random.below(std::min(inputs, 19), 2));
  Settings settings = default_settings(
      inputs, neurons, variant % 2 == 0 && variant < 5 ? Precision::q16 : Precision::q8, objective,
      penalty ? Decorrelation::penalty : Decorrelation::constraint);
  settings.window = 130 + random.below(90, 3);
  settings.reversal = static_cast<Reversal>(random.below(3, 4));
  if (variant >= 5) {  // bytes, with wide or narrow drives and any format of inputs
    settings.formats.drive = variant == 5 ? Format{8, 6} : Format{5, 3};
    settings.formats.input.fraction = static_cast<std::int8_t>(random.below(9, 6));
    settings.formats.input.rounding = static_cast<Rounding>(random.below(4, 7) % 3);
    settings.formats.trace.fraction =
        static_cast<std::int8_t>(settings.formats.input.fraction + settings.formats.drive.fraction);
  }
  if (variant == 4) {
    const auto rounding = static_cast<Rounding>(random.below(3, 5));
    settings.formats.input.rounding = rounding;
    settings.formats.response = {7, 3, rounding};
    settings.formats.weight = {10, 9, rounding};
    settings.formats.step = {7, 10, rounding};
  }
  return settings;
}

/// Sparse values, and now and then a patch at full scale.
void draw_patch(Random random, std::int16_t* samples, int inputs) {
  const bool loud = random.below(40, 0) == 0;
  for (int i = 0; i < inputs; ++i) {
    const auto level = static_cast<std::int16_t>(random.at(i + 1));
    samples[i] = loud ? (level < 0 ? INT16_MIN : INT16_MAX) : level / (level % 5 == 0 ? 32 : 512);
  }
}

void learn_and_respond(const Settings& settings, Random random) {
  static std::array<std::byte, 380'000> memory;
  static std::int16_t samples[most_patches * (most_inputs + 1)];
  static std::int32_t responses[most_patches * 19];
  static Patch patches[most_patches];
  Learner& learner = *engine_for(settings).create(settings, memory, nullptr, nullptr);
  learner.randomise();
  Digest digest;
  for (std::uint32_t call = 0; learner.counters().updates < 2; ++call) {
    const std::size_t count = 1 + random.below(most_patches, call);
    for (std::size_t p = 0; p < count; ++p) {
      std::int16_t* patch = p + 1 == count ? at_fence<std::int16_t>(settings.inputs)
                                           : samples + p * (settings.inputs | 1);
      draw_patch(random.fork(call).fork(p), patch, settings.inputs);
      std::int32_t saturated = learner.admit(patch, Use::learning);
      digest.fields(saturated);
      patches[p] = patch;
    }
    learner.present({patches, count});
    learner.respond({patches, count}, responses);
    digest.row(responses, static_cast<int>(count) * settings.neurons);
  }
  save_checkpoint(learner, digest);
  digest.report();
}

template <class Raw>
void whiten_at_fence(int length, Random random) {
  static std::int16_t matrix[3 * most_inputs];
  Raw* raw = at_fence<Raw>(length);
  for (int i = 0; i < 3 * length; ++i) matrix[i] = static_cast<std::int16_t>(random.at(i));
  for (int i = 0; i < length; ++i) raw[i] = static_cast<Raw>(random.fork(0).at(i));
  const std::int64_t offsets[] = {12345, -678};
  const std::uint8_t shifts[] = {8 * sizeof(Raw) + 3, 8 * sizeof(Raw) + 1};
  std::int16_t white[2];
  whiten({length, 2, matrix, matrix + length, offsets, shifts}, raw, white);
  Digest digest;
  digest.fields(white);
  digest.report();
}

/// Two neurons may share a product only while their sums can be told apart. These sums are the
/// largest that each size of drives and carriers allows, on both sides of every limit.
void accumulate_at_the_limits(int carrier) {
  using namespace QCORTEX_KERNEL;
  constexpr int inputs = 8;
  constexpr int count = 16;
  alignas(alignment) static std::byte panel[Broadcast<std::int8_t>::bytes(inputs) + 1];
  alignas(alignment) static Held<std::int8_t> drives[2 * block];
  std::int16_t values[count][inputs];
  Patch carriers[count];
  Digest digest;
  for (const int heard : {1, 15, count}) {  // the first neuron's drives that are not zero
    for (int p = 0; p < count; ++p) {
      carriers[p] = values[p];
      for (int i = 0; i < inputs; ++i) values[p][i] = (i % 2 == 0 ? 1 : -1) * (carrier - i / 4);
    }
    const Broadcast<std::int8_t> vectors(panel, inputs, {}, carriers);
    for (int first = -127; first <= 127; first += first * first < 70 * 70 ? 1 : 19) {
      for (const int second : {-15, -9, -8, 0, 8, 9, 127}) {
        for (int p = 0; p < count; ++p) {
          drives[p] = p < heard ? first : 0;
          drives[block + p] = second;
        }
        alignas(alignment) std::int32_t traces[2 * inputs] = {1 << 30, -(1 << 30)};
        vectors.accumulate(drives, 2, traces, inputs);
        digest.row(traces, 2 * inputs);
      }
    }
  }
  digest.report();
}

bool memory_bound_holds(int inputs, int neurons) {
  const std::size_t bound = QCORTEX_MEMORY(inputs, neurons);
  const std::size_t words = q16_engine().memory(default_settings(inputs, neurons), 1);
  const bool tight = sizeof(void*) > 4 || bound <= words + words / 25 + 256;
  return tight && words <= bound &&
         q8_engine().memory(default_settings(inputs, neurons, Precision::q8), 1) <= bound;
}

}  // namespace

extern "C" void on_fault() {
  print("fault\n");
  finish(1);
}

int main() {
  raise_fence();
  for (int inputs = 1; inputs <= most_inputs; inputs += inputs < 67 ? 1 : 2 + inputs % 7) {
    const Random random = Random(1).fork(inputs);
    for (int variant = 0; variant < 7; ++variant) {
      learn_and_respond(drawn_settings(random.fork(variant), inputs, variant),
                        random.fork(variant + 7));
    }
    whiten_at_fence<std::uint8_t>(inputs, random);
    whiten_at_fence<std::uint16_t>(inputs, random);
    whiten_at_fence<std::int16_t>(inputs, random);
    whiten_at_fence<std::int32_t>(inputs, random);
    for (const int size : {inputs, 9 * inputs}) {
      if (!memory_bound_holds(size, size) || !memory_bound_holds(size, 1)) finish(2);
    }
  }
  for (int carrier = 1; carrier <= 127; ++carrier) accumulate_at_the_limits(carrier);
  for (int channels = 1; channels <= QCORTEX_LIVE_MAX_CHANNELS; ++channels) {
    if (qcortex_live_memory_to_create(channels) > QCORTEX_LIVE_MEMORY(channels)) finish(3);
  }
  finish(0);
}
