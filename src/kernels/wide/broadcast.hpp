#pragma once

// Respond and accumulate for every vector instruction set. Both are one product: a neuron's values,
// each copied to all lanes, times a panel that the broadcast laid out once for all neurons.
//
// An instruction set first defines `width`, `block`, `group`, `tile_vectors`, `Part` and
// Multiplier<Operand>. Its `add` gives each 32-bit lane `depth` products of `Cell`s. If it takes
// the neuron's cells as unsigned, `bias` is added to them, and the sums `start` from what cancels
// that. Sums wrap on the way, which is exact because every final sum fits.
//
// A Multiplier that is exact only for small values has a `Wary` one for the rest.

#include <algorithm>
#include <cstddef>
#include <cstdint>
#include <span>
#include <type_traits>

#include "kernels/wide/dot.hpp"
#include "kernels/wide/panel.hpp"
#include "kernels/wide/vectors.hpp"
#include "qcortex/learner.hpp"

namespace qcortex::QCORTEX_KERNEL {

inline constexpr int lane = width;
inline constexpr std::size_t alignment = 64;

/// portable/kernel.hpp states what this must compute.
template <class Operand>
class Broadcast {
  using Unit = Multiplier<Operand>;
  using Cell = typename Unit::Cell;
  using Sums = typename Unit::Sums;
  using Panels = Layout<Unit>;
  using Word = typename Panels::Word;
  using Words = typename Panels::Words;
  static constexpr int depth = Unit::depth;
  static constexpr bool limited = requires { typename Unit::Wary; };

 public:
  static constexpr std::size_t bytes(int inputs) {
    const std::size_t columns = Panels::carrier_columns(inputs);
    return (Panels::patch_vectors + columns) * sizeof(Sums) +
           (Panels::probe_vectors(inputs) + columns * Panels::patch_words) * sizeof(Words);
  }

  Broadcast(std::byte* memory, int inputs, std::span<const Patch> probes,
            std::span<const Patch> carriers) {
    const int columns = Panels::carrier_columns(inputs);
    auto* starts = reinterpret_cast<Sums*>(memory);
    auto* carrier_words = reinterpret_cast<Words*>(starts + Panels::patch_vectors + columns);
    Words* probe_words = carrier_words + columns * Panels::patch_words;
    Panels::lay_out_probes(probes, inputs, probe_words);
    probes_ = panel_of<Responding>(probe_words, inputs, static_cast<int>(probes.size()), starts);
    Panels::lay_out_carriers(carriers, inputs, carrier_words);
    carriers_ = panel_of<Accumulating>(carrier_words, static_cast<int>(carriers.size()), inputs,
                                       starts + Panels::patch_vectors);
  }

  void respond(const Operand* weights, int stride, int neurons, std::int32_t* sums) const {
    multiply<Responding>(weights, stride, neurons, probes_, sums, block);
  }

  void accumulate(const Operand* drives, int neurons, std::int32_t* traces, int stride) const {
    multiply<Accumulating>(drives, block, neurons, carriers_, traces, stride);
  }

  /// Asks the cache for vectors, to read or to write. Inlined, or GCC drops the call as having no
  /// effect.
  template <bool Writing = false>
  [[gnu::always_inline]] static void prefetch(std::span<const Patch> vectors, int inputs) {
    constexpr int values_in_line = 32;
    if (inputs <= values_in_line / 2) {
      for (const Patch vector : vectors) __builtin_prefetch(vector, Writing, 2);
      return;
    }
    for (const Patch vector : vectors) {
      for (int i = 0; i < inputs; i += values_in_line) __builtin_prefetch(vector + i, Writing, 2);
      __builtin_prefetch(vector + inputs - 1, Writing, 2);
    }
  }

 private:
  /// Where a panel keeps the next word and the next vector of lanes, and whether results add up.
  struct Responding {
    static constexpr int word_step = Panels::patch_vectors, vector_step = 1, longest = max_neurons;
    static constexpr bool adds = false;
  };
  struct Accumulating {
    static constexpr int word_step = 1, vector_step = Panels::patch_words, longest = block;
    static constexpr bool adds = true;
  };

  struct Panel {
    const Words* words;
    const Sums* starts;
    int length;  ///< in words
    int vectors;
    int allowed;  ///< the most energy of a neuron's cells for which a limited Unit is exact
  };

  template <class Use>
  static Panel panel_of(const Words* words, int cells, int lanes, Sums* starts) {
    Panel panel{words, starts, count_of(cells, depth), count_of(lanes, width), INT32_MAX};
    if constexpr (Unit::bias != 0) {
      for (int v = 0; v < panel.vectors; ++v, words += Use::vector_step) {
        starts[v] = Unit::start(words, panel.length, Use::word_step);
        if constexpr (limited) {
          panel.allowed =
              std::min(panel.allowed, Unit::allowed(words, panel.length, Use::word_step));
        }
      }
    }
    return panel;
  }

  template <class Use>
  static void multiply(const Operand* values, int stride, int neurons, const Panel& panel,
                       std::int32_t* out, int out_stride) {
    if constexpr (std::is_same_v<Cell, Operand> && Unit::bias == 0) {
      in_tiles<Unit, Use>(values, stride, neurons, panel, out, out_stride);
    } else {
      constexpr int chunk = sizeof(Words) / sizeof(Cell);
      alignas(alignment) Cell cells[group * Use::longest];
      const int length = panel.length * depth;
      const int cell_stride = count_of(length, chunk) * chunk;
      for (int i = 0; i < length; i += chunk) {
        const Part<Vector<Operand, chunk>> part(i / 2, count_of(length, 2));
        for (int n = 0; n < neurons; ++n) {
          store(cells + n * cell_stride + i, Unit::cells(part(values + n * stride)));
        }
      }
      if constexpr (limited) {
        if (Unit::energy(cells, cell_stride, neurons) > panel.allowed) {
          return in_tiles<typename Unit::Wary, Use>(values, stride, neurons, panel, out,
                                                    out_stride);
        }
      }
      in_tiles<Unit, Use>(cells, cell_stride, neurons, panel, out, out_stride);
    }
  }

  template <class Step, class Use, int Neurons = group, int Vectors = tile_vectors>
  [[gnu::always_inline]] static void in_tiles(const Cell* cells, int stride, int neurons,
                                              Panel panel, std::int32_t* out, int out_stride) {
    if constexpr (Neurons > 1 && Vectors == tile_vectors) {
      if (neurons < Neurons) {
        return in_tiles<Step, Use, Neurons - 1>(cells, stride, neurons, panel, out, out_stride);
      }
    }
    for (; panel.vectors >= Vectors; panel.vectors -= Vectors) {
      tile<Step, Use, Neurons, Vectors>(cells, stride, panel.length, panel.words, panel.starts, out,
                                        out_stride);
      panel.words += Vectors * Use::vector_step;
      panel.starts += Vectors;
      out += Vectors * width;
    }
    if constexpr (Vectors > 1) {
      if (panel.vectors == 0) return;
      in_tiles<Step, Use, Neurons, Vectors - 1>(cells, stride, neurons, panel, out, out_stride);
    }
  }

  /// All of a tile's sums stay in registers.
  template <class Step, class Use, int Neurons, int Vectors>
  [[gnu::noinline]] static void tile(const Cell* cells, std::ptrdiff_t stride, int words,
                                     const Words* panel, const Sums* starts, std::int32_t* out,
                                     std::ptrdiff_t out_stride) {
    using Cells = typename Step::Cells;
    Sums sums[Neurons * Vectors];
#pragma GCC unroll 32
    for (int s = 0; s < Neurons * Vectors; ++s) {
      sums[s] = Step::bias != 0 ? starts[s % Vectors] : Sums{};
    }
    do {
#pragma GCC unroll 32
      for (int s = 0; s < Neurons * Vectors; ++s) {
        sums[s] = Step::add(sums[s], Cells(Words{} + load<Word>(cells + s / Vectors * stride)),
                            Cells(panel[s % Vectors * Use::vector_step]));
      }
      cells += depth;
      panel += Use::word_step;
    } while (--words > 0);
#pragma GCC unroll 32
    for (int s = 0; s < Neurons * Vectors; ++s) {
      std::int32_t* place = out + s / Vectors * out_stride + s % Vectors * width;
      if constexpr (requires { Step::widen(sums[s]); }) sums[s] = Step::widen(sums[s]);
      store(place, Use::adds ? sums[s] + load<Sums>(place) : sums[s]);
    }
  }

  Panel probes_;
  Panel carriers_;
};

}  // namespace qcortex::QCORTEX_KERNEL
