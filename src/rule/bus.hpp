#pragma once

#include <algorithm>
#include <cstdint>
#include <span>

#include "kernel.hpp"
#include "rule/arena.hpp"
#include "rule/trace.hpp"

namespace qcortex::QCORTEX_KERNEL {

/// Calls `work(first, count)` for each run of at most `size` from `begin` to `end`.
template <class Work>
[[gnu::always_inline]] inline void in_runs(int begin, int end, int size, Work work) {
  for (int first = begin; first < end; first += size) work(first, std::min(size, end - first));
}

/// Who hears a broadcast: `trace(n)` is neuron n's Trace, and `noise(n, p)` rounds its products
/// with carrier p. The traces are rows of one array, so a kernel can serve a group at once.
template <class TraceOf, class NoiseOf>
struct Audience {
  int inputs;
  Terms terms;
  TraceOf trace;
  NoiseOf noise;
};

template <class TraceOf, class NoiseOf>
Audience(int, Terms, TraceOf, NoiseOf) -> Audience<TraceOf, NoiseOf>;

inline constexpr auto no_noise = [](int, int) { return Random(0); };

/// Whether the kernel runs behind a cache that is worth warning.
template <class Operand>
concept Cached = requires(std::span<const Patch> vectors) {
  Broadcast<Operand>::prefetch(vectors, 1);
};

/// Carries broadcasts to one thread's share of the neurons.
class alignas(alignment) Bus {
 public:
  struct Memory {
    std::byte* panel;
    std::int32_t* sums;
    std::byte* drives;

    template <class Operand>
    static Memory take(Arena& arena, int inputs) {
      const std::size_t panel =
          std::max(Broadcast<Operand>::bytes(inputs), Broadcast<std::int16_t>::bytes(inputs));
      return {arena.take<std::byte>(panel), arena.take<std::int32_t>(group * block),
              arena.take<std::byte>(sizeof(std::int16_t) * group * block)};
    }
  };

  Bus(const Memory& given, int first, int last) : memory(given), begin(first), end(last) {}

  /// Each neuron n responds to each probe with its row of `weights`. Then
  /// `react(n, first, sums, count, drives)` turns its responses to probes `first` onwards into
  /// drives, and it accumulates each carrier times that drive.
  template <class Operand, class Listeners, class React>
  void broadcast(std::span<const Patch> probes, std::span<const Patch> carriers,
                 const Operand* weights, const Listeners& audience, React react) {
    const int stride = padded(audience.inputs);
    auto* drives = reinterpret_cast<Operand*>(memory.drives);
    if constexpr (Cached<Operand>) {
      const std::size_t count = std::min<std::size_t>(probes.size(), block);
      // The addresses too, which another thread wrote.
      for (std::size_t p = 0; p < probes.size(); p += 8) __builtin_prefetch(&probes[p], 0, 2);
      Broadcast<Operand>::prefetch(probes.first(count), audience.inputs);
      if (carriers.data() != probes.data()) {
        Broadcast<Operand>::prefetch(carriers.first(count), audience.inputs);
      }
    }
    in_runs(0, static_cast<int>(probes.size()), block, [&](int first, int count) {
      const auto carried = carriers.subspan(first, count);
      const Broadcast<Operand> vectors(memory.panel, audience.inputs, probes.subspan(first, count),
                                       carried);
      auto coming = probes.subspan(first + count);
      in_runs(begin, end, group, [&](int leader, int neurons) {
        if constexpr (Cached<Operand>) {
          // A few with each group, so that the loads overlap the products.
          const std::size_t few =
              std::min<std::size_t>(coming.size(), block * neurons / (end - begin));
          vectors.prefetch(coming.first(few), audience.inputs);
          coming = coming.subspan(few);
        }
        vectors.respond(weights + leader * stride, stride, neurons, memory.sums);
        for (int n = 0; n < neurons; ++n) {
          react(leader + n, first, memory.sums + n * block, count, drives + n * block);
        }
        accumulate(vectors, carried, first, drives, leader, neurons, audience);
      });
    });
  }

  /// Adds `drives` x `carriers`, which are carriers `first` onwards, to the traces of a group.
  template <class Operand, class Listeners>
  void accumulate(const Broadcast<Operand>& vectors, std::span<const Patch> carriers, int first,
                  const Operand* drives, int leader, int neurons, const Listeners& audience) {
    const int count = static_cast<int>(carriers.size());
    bool safe = audience.terms.shift == 0;
    for (int n = 0; safe && n < neurons; ++n) {
      safe = audience.trace(leader + n).reserve(drives + n * block, count, audience.terms);
    }
    if (safe) {
      return vectors.accumulate(drives, neurons, audience.trace(leader).reserved(),
                                padded(audience.inputs));
    }
    for (int n = leader; n < leader + neurons; ++n, drives += block) {
      for (int p = 0; p < count; ++p) {
        saturations.traces += audience.trace(n).add_saturating(
            drives[p], carriers[p], audience.inputs, audience.terms, audience.noise(n, first + p));
      }
    }
  }

  const Memory memory;
  const int begin;
  const int end;
  Saturations saturations{};
};

}  // namespace qcortex::QCORTEX_KERNEL
