// One kernel's throughput at 99 x 99 on one core, beside the peak of its multiply-add instruction.
// Only useful products count: padding and laying out the patches count against the kernel.

#include "kernels/kernel.hpp"

#include <algorithm>
#include <array>
#include <chrono>
#include <cstdio>

#include "rule/bus.hpp"

namespace qcortex::QCORTEX_KERNEL {
namespace {

constexpr int size = 99;
constexpr int stride = padded(size);

/// The best of many short runs, in billions of multiply-accumulates per second.
template <class Work>
double rate(double products, Work work) {
  constexpr int repeats = 50;
  double best = 0;
  for (int run = 0; run < 200; ++run) {
    const auto start = std::chrono::steady_clock::now();
    for (int repeat = 0; repeat < repeats; ++repeat) {
      work();
      asm volatile("" ::: "memory");
    }
    const std::chrono::duration<double, std::nano> taken = std::chrono::steady_clock::now() - start;
    best = std::max(best, products * repeats / taken.count());
  }
  return best;
}

/// Makes the compiler forget what a register holds.
template <class Value>
[[gnu::always_inline]] inline void hide(Value& value) {
#ifdef __x86_64__
  asm volatile("" : "+v"(value));
#else
  asm volatile("" : "+w"(value));
#endif
}

template <class Unit>
double peak() {
  constexpr int chains = 12;
  constexpr int rounds = 1000;
  return rate(chains * rounds * width * Unit::depth, [] {
    typename Unit::Sums sums[chains]{};
    typename Unit::Cells cells{};
    for (int round = 0; round < rounds; ++round) {
#pragma GCC unroll 12
      for (auto& sum : sums) {
        hide(cells);
        sum = Unit::add(sum, cells, cells);
        hide(sum);
      }
    }
  });
}

template <class Operand>
struct Workspace {
  alignas(alignment) std::array<std::byte, Broadcast<Operand>::bytes(size)> panel;
  alignas(alignment) std::array<Operand, size * stride> weights;
  alignas(alignment) std::array<std::int32_t, size * stride> traces;
  alignas(alignment) std::array<std::int32_t, group * block> sums;
  alignas(alignment) std::array<Operand, group * block> drives;
  std::array<std::int16_t, block * size> samples;
  std::array<Patch, block> patches;
};

template <class Operand>
void measure(const char* precision) {
  static Workspace<Operand> w{};
  const Random random(1);
  for (int p = 0; p < block; ++p) w.patches[p] = &w.samples[p * size];
  // As large as the bytes of white patches and of unit weights are.
  for (int i = 0; i < block * size; ++i) w.samples[i] = random.below(45, i) - 22;
  for (int i = 0; i < size * stride; ++i) w.weights[i] = i % stride < size ? w.samples[i % 997] : 0;
  std::copy_n(w.samples.begin(), w.drives.size(), w.drives.begin());

  const double respond = rate(size * size * block, [] {
    const Broadcast<Operand> vectors(w.panel.data(), size, w.patches, {});
    in_runs(0, size, group, [&](int leader, int neurons) {
      vectors.respond(&w.weights[leader * stride], stride, neurons, w.sums.data());
    });
  });
  const double accumulate = rate(size * size * block, [] {
    const Broadcast<Operand> vectors(w.panel.data(), size, {}, w.patches);
    in_runs(0, size, group, [&](int leader, int neurons) {
      vectors.accumulate(w.drives.data(), neurons, &w.traces[leader * stride], stride);
    });
  });
  const double most = peak<Multiplier<Operand>>();
  std::printf("%s | %.0f | %.0f (%.0f%%) | %.0f (%.0f%%)\n", precision, most, respond,
              100 * respond / most, accumulate, 100 * accumulate / most);
}

}  // namespace
}  // namespace qcortex::QCORTEX_KERNEL

int main() {
  qcortex::QCORTEX_KERNEL::measure<std::int16_t>("q16");
  qcortex::QCORTEX_KERNEL::measure<std::int8_t>("q8");
}
