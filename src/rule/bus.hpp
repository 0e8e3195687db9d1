#pragma once

#include <algorithm>
#include <cstdint>
#include <span>

#include "kernels/kernel.hpp"
#include "rule/arena.hpp"
#include "rule/trace.hpp"

namespace qcortex::QCORTEX_KERNEL {

/// Calls `work(first, count)` for each run of at most `size` from `begin` to `end`.
template <class Work>
[[gnu::always_inline]] inline void in_runs(int begin, int end, int size, Work work) {
  for (int first = begin; first < end; first += size) work(first, std::min(size, end - first));
}

/// Who hears a broadcast. A Listener has Neuron's `make_room` and `accumulate`. Their weights are
/// padded rows of one array, and so are their traces, so that a kernel can serve a group at once.
template <class Operand, class Listener>
struct Audience {
  Listener* listeners;
  const Held<Operand>* weights;
  std::int32_t* traces;
  int inputs;
  Terms terms;
  int position = 0;  ///< of the first vector in the window
};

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

  /// The one loop over patches, and over playback. For each block of them:
  ///
  /// 1. Each neuron responds to each probe, and `react(neuron, first, sums, count, drives)`
  ///    turns its responses to probes `first` onwards into drives. It returns a bound on the sum
  ///    of their magnitudes.
  /// 2. Each neuron accumulates each carrier times its drive.
  template <class Operand, class Listener, class React>
  void broadcast(std::span<const Patch> probes, std::span<const Patch> carriers,
                 const Audience<Operand, Listener>& audience, React react) {
    const int stride = padded(audience.inputs);
    auto* drives = reinterpret_cast<Held<Operand>*>(memory.drives);
    if constexpr (Cached<Operand>) {
      const std::size_t count = std::min<std::size_t>(probes.size(), block);
      // The addresses too, which another thread wrote.
      for (std::size_t p = 0; p < probes.size(); p += 8) __builtin_prefetch(&probes[p], 0, 2);
      Broadcast<Operand>::prefetch(probes.first(count), audience.inputs);
      if (carriers.data() != probes.data()) {
        Broadcast<Operand>::prefetch(carriers.first(count), audience.inputs);
      }
    }
    const Terms terms = audience.terms;
    const int size = static_cast<int>(probes.size());
    for (int first = 0; first < size; first += block) {
      const int count = std::min(block, size - first);
      const auto carried = carriers.subspan(first, count);
      const Broadcast<Operand> vectors(memory.panel, audience.inputs, probes.subspan(first, count),
                                       carried);
      auto coming = probes.subspan(first + count);
      for (int leader = begin; leader < end; leader += group) {
        const int neurons = std::min(group, end - leader);
        if constexpr (Cached<Operand>) {
          // A few with each group, so that the loads overlap the products.
          const std::size_t few =
              std::min<std::size_t>(coming.size(), block * neurons / (end - begin));
          vectors.prefetch(coming.first(few), audience.inputs);
          coming = coming.subspan(few);
        }
        vectors.respond(audience.weights + leader * stride, stride, neurons, memory.sums);
        bool safe = true;
        Listener* listener = audience.listeners + leader;
        std::int32_t* sums = memory.sums;
        auto* own = drives;
        do {
          const std::int32_t total = react(*listener, first, sums, count, own);
          if (!listener->make_room(own, count, total, terms)) safe = false;
          sums += block;
          ++listener;
        } while ((own += block) != drives + neurons * block);
        accumulate(safe, vectors, carried, first, drives, leader, neurons, audience);
      }
    }
  }

  /// Step 1 alone, for one block and for neurons that must hear each other before step 2. Each
  /// hands its responses to `take(n, sums)`.
  template <class Operand, class Listener, class Take>
  void respond(std::span<const Patch> probes, const Audience<Operand, Listener>& audience,
               Take take) {
    const int stride = padded(audience.inputs);
    const Broadcast<Operand> vectors(memory.panel, audience.inputs, probes, {});
    for (int leader = begin; leader < end; leader += group) {
      const int neurons = std::min(group, end - leader);
      vectors.respond(audience.weights + leader * stride, stride, neurons, memory.sums);
      for (int n = 0; n < neurons; ++n) take(leader + n, memory.sums + n * block);
    }
  }

  /// Step 2 alone. `drives` has a row of `block` for each neuron of the layer.
  template <class Operand, class Listener>
  void accumulate(std::span<const Patch> carriers, const Audience<Operand, Listener>& audience,
                  const Operand* drives) {
    const Broadcast<Operand> vectors(memory.panel, audience.inputs, {}, carriers);
    in_runs(begin, end, group, [&](int leader, int neurons) {
      const int count = static_cast<int>(carriers.size());
      bool safe = true;
      for (int n = leader; safe && n < leader + neurons; ++n) {
        safe = audience.listeners[n].make_room(drives + n * block, count, count * INT16_MAX,
                                               audience.terms);
      }
      accumulate(safe, vectors, carriers, 0, drives + leader * block, leader, neurons, audience);
    });
  }

  const Memory memory;
  const int begin;
  const int end;
  Saturations saturations{};

 private:
  /// Adds `drives` x `carriers`, which are carriers `first` onwards, to the traces of a group. The
  /// kernel does so if it is `safe` to: all have made room.
  template <class Operand, class Listener>
  [[gnu::always_inline]] void accumulate(bool safe, const Broadcast<Operand>& vectors,
                                         std::span<const Patch> carriers, int first,
                                         const Held<Operand>* drives, int leader, int neurons,
                                         const Audience<Operand, Listener>& audience) {
    if (safe && audience.terms.shift == 0) [[likely]] {
      const int stride = padded(audience.inputs);
      return vectors.accumulate(drives, neurons, audience.traces + leader * stride, stride);
    }
    accumulate_singly(audience.listeners + leader, neurons, drives, carriers, audience.terms,
                      audience.position + first);
  }

  template <class Listener, class Drive>
  [[gnu::noinline]] void accumulate_singly(Listener* listeners, int neurons, const Drive* drives,
                                           std::span<const Patch> carriers, const Terms& terms,
                                           int position) {
    for (int n = 0; n < neurons; ++n, drives += block) {
      for (int p = 0; p < static_cast<int>(carriers.size()); ++p) {
        saturations.traces += listeners[n].accumulate(drives[p], carriers[p], terms, position + p);
      }
    }
  }
};

}  // namespace qcortex::QCORTEX_KERNEL
