#pragma once

// Respond and accumulate for every vector instruction set. Both are one product: a neuron's values,
// each copied to all lanes, times a panel that the broadcast laid out once for all neurons.
//
// An instruction set first defines `width`, `block`, `group`, `tile_vectors`, `load_part` and
// Multiplier<Operand>, whose `add` gives each 32-bit lane `depth` products of `Cell`s, and whose
// `cells` turns bytes into them. If it takes
// the neuron's cells as unsigned, `bias` is added to them, and the sums start from what cancels
// that. Sums wrap on the way, which is exact because every final sum fits.

#include <algorithm>
#include <cstddef>
#include <cstdint>
#include <span>
#include <type_traits>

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
  static constexpr int depth = Unit::depth;
  using Word = std::conditional_t<depth * sizeof(Cell) == 4, std::uint32_t, std::uint16_t>;
  using Words = Vector<Word, width>;
  using Sums = typename Unit::Sums;
  static constexpr int spread = sizeof(Word) / 2;
  static constexpr int patch_vectors = block / width;
  static constexpr int patch_words = block / depth;

 public:
  static constexpr std::size_t bytes(int inputs) {
    const std::size_t vectors = carrier_vectors(inputs);
    const std::size_t words = count_of(inputs, width * depth) * width;
    return (patch_vectors + vectors) * sizeof(Sums) +
           (words * patch_vectors + vectors * patch_words) * sizeof(Words);
  }

  Broadcast(std::byte* memory, int inputs, std::span<const Patch> probes,
            std::span<const Patch> carriers)
      : inputs_(inputs),
        probes_(static_cast<int>(probes.size())),
        carriers_(static_cast<int>(carriers.size())),
        probe_starts_(reinterpret_cast<Sums*>(memory)),
        carrier_starts_(probe_starts_ + patch_vectors),
        carrier_panel_(reinterpret_cast<Words*>(carrier_starts_ + carrier_vectors(inputs))),
        probe_panel_(carrier_panel_ + carrier_vectors(inputs) * patch_words) {
    lay_out_probes(probes.data());
    lay_out_carriers(carriers.data());
  }

  void respond(const Operand* weights, int stride, int neurons, std::int32_t* sums) const {
    multiply<Responding>(weights, stride, neurons, inputs_,
                         {probe_panel_, probe_starts_, count_of(probes_, width)}, sums, block);
  }

  void accumulate(const Operand* drives, int neurons, std::int32_t* traces, int stride) const {
    multiply<Accumulating>(drives, block, neurons, carriers_,
                           {carrier_panel_, carrier_starts_, count_of(inputs_, width)}, traces,
                           stride);
  }

  /// Asks the cache for vectors, to read or to write. Inlined, or GCC drops the call as having no
  /// effect.
  template <bool Writing = false>
  [[gnu::always_inline]] static void prefetch(std::span<const Patch> vectors, int inputs) {
    constexpr int values_in_line = 32;
    for (const Patch vector : vectors) {
      for (int i = 0; i < inputs; i += values_in_line) __builtin_prefetch(vector + i, Writing, 2);
      __builtin_prefetch(vector + inputs - 1, Writing, 2);
    }
  }

 private:
  /// Where a panel keeps the next word and the next vector of lanes, and whether results add up.
  struct Responding {
    static constexpr int word_step = patch_vectors, vector_step = 1, longest = max_neurons;
    static constexpr bool adds = false;
  };
  struct Accumulating {
    static constexpr int word_step = 1, vector_step = patch_words, longest = block;
    static constexpr bool adds = true;
  };

  struct Panel {
    const Words* words;
    const Sums* starts;
    int vectors;
  };

  static constexpr int count_of(int length, int unit) { return (length + unit - 1) / unit; }
  static constexpr int carrier_vectors(int inputs) {
    return count_of(inputs, spread * width) * spread;
  }

  /// The values of `patch` from `first` on, and zeros past its end.
  template <class Values>
  [[gnu::always_inline]] static Values values_of(Patch patch, int first, int inputs) {
    const int bytes = (inputs - first) * 2;
    if (bytes >= static_cast<int>(sizeof(Values))) return load<Values>(patch + first);
    return bytes > 0 ? load_part<Values>(patch + first, bytes) : Values{};
  }

  [[gnu::always_inline]] static Words cells_of(Patch patch, int first, int inputs) {
    const auto low = values_of<Words>(patch, first, inputs);
    if constexpr (sizeof(Cell) == 2) {
      return low;
    } else {
      using Bytes = Vector<Cell, sizeof(Words)>;
      const auto high = values_of<Words>(patch, first + sizeof(Words) / 2, inputs);
      return Words(shuffle<[](int i) { return 2 * i; }>(Bytes(low), Bytes(high)));
    }
  }

  [[gnu::always_inline]] static Sums add(Sums sums, Words neuron, Words panel) {
    return Unit::add(sums, typename Unit::Cells(neuron), typename Unit::Cells(panel));
  }

  [[gnu::always_inline]] static Sums add_bias(Sums sums, Words panel) {
    if constexpr (Unit::bias == 0) return sums;
    return add(sums, Words{} + Word(Unit::bias * 0x01010101U), panel);
  }

  /// A lane for each probe.
  void lay_out_probes(const Patch* probes) {
    const int inputs = inputs_;
    const int count = probes_;
    for (int p = 0; p < count; p += width) {
      Words* column = probe_panel_ + p / width;
      Sums biased{};
      for (int first = 0; first < inputs; first += width * depth) {
        Words square[width];
#pragma GCC unroll 16
        for (int row = 0; row < width; ++row) {
          square[row] = cells_of(probes[std::min(p + row, count - 1)], first, inputs);
        }
        transpose(square);
#pragma GCC unroll 16
        for (int row = 0; row < width; ++row, column += patch_vectors) {
          *column = square[row];
          biased = add_bias(biased, square[row]);
        }
      }
      probe_starts_[p / width] = -biased;
    }
  }

  /// A lane for each input. A vector of 16-bit values fills `spread` vectors of words.
  [[gnu::flatten]] void lay_out_carriers(const Patch* carriers) {
    using Values = Vector<std::uint16_t, spread * width>;
    const int inputs = inputs_;
    const int count = carriers_;
    for (int first = 0; first < inputs; first += spread * width) {
      const auto values = [=](int p) {
        return p < count ? values_of<Values>(carriers[p], first, inputs) : Values{};
      };
      const auto half_words = [=](int p) {
        return sizeof(Cell) == 2 ? values(p) : (values(p) & 0xff) | values(p + 1) << 8;
      };
      Words* column = carrier_panel_ + first / width * patch_words;
      Sums biased[spread]{};
      const auto put = [&](int part, Values words) {
        column[part * patch_words] = Words(words);
        biased[part] = add_bias(biased[part], Words(words));
      };
      for (int p = 0; p < count; p += depth, ++column) {
        const Values low = half_words(p);
        if constexpr (spread == 1) {
          put(0, low);
        } else {
          const Values high = half_words(p + depth / 2);
          put(0, shuffle<[](int i) { return i % 2 * 2 * width + i / 2; }>(low, high));
          put(1, shuffle<[](int i) { return i % 2 * 2 * width + i / 2 + width; }>(low, high));
        }
      }
      for (int part = 0; part < spread; ++part)
        carrier_starts_[first / width + part] = -biased[part];
    }
  }

  template <class Use>
  static void multiply(const Operand* values, int stride, int neurons, int length, Panel panel,
                       std::int32_t* out, int out_stride) {
    const int words = count_of(length, depth);
    if constexpr (std::is_same_v<Cell, Operand> && Unit::bias == 0) {
      in_tiles<Use, group>(values, stride, neurons, words, panel, out, out_stride);
    } else {
      constexpr int chunk = sizeof(Words) / sizeof(Cell);
      alignas(alignment) Cell cells[group * Use::longest];
      const int cell_stride = count_of(length, chunk) * chunk;
      for (int n = 0; n < neurons; ++n) {
        for (int i = 0; i < length; i += chunk) {
          const auto part = load_part<Vector<Operand, chunk>>(values + n * stride + i,
                                                              std::min(chunk, stride - i));
          store(cells + n * cell_stride + i, Unit::cells(part) ^ static_cast<Cell>(Unit::bias));
        }
      }
      in_tiles<Use, group>(cells, cell_stride, neurons, words, panel, out, out_stride);
    }
  }

  template <class Use, int Neurons, int Vectors = tile_vectors>
  static void in_tiles(const Cell* cells, int stride, int neurons, int words, Panel panel,
                       std::int32_t* out, int out_stride) {
    if constexpr (Neurons > 1 && Vectors == tile_vectors) {
      if (neurons < Neurons) {
        return in_tiles<Use, Neurons - 1>(cells, stride, neurons, words, panel, out, out_stride);
      }
    }
    for (; panel.vectors >= Vectors; panel.vectors -= Vectors) {
      tile<Use, Neurons, Vectors>(cells, stride, words, panel.words, panel.starts, out, out_stride);
      panel.words += Vectors * Use::vector_step;
      panel.starts += Vectors;
      out += Vectors * width;
    }
    if constexpr (Vectors > 1) {
      if (panel.vectors == 0) return;
      in_tiles<Use, Neurons, Vectors - 1>(cells, stride, neurons, words, panel, out, out_stride);
    }
  }

  /// All of a tile's sums stay in registers.
  template <class Use, int Neurons, int Vectors>
  [[gnu::noinline]] static void tile(const Cell* cells, std::ptrdiff_t stride, int words,
                                     const Words* panel, const Sums* starts, std::int32_t* out,
                                     std::ptrdiff_t out_stride) {
    const auto place = [=](int s) { return out + s / Vectors * out_stride + s % Vectors * width; };
    Sums sums[Neurons * Vectors];
#pragma GCC unroll 32
    for (int s = 0; s < Neurons * Vectors; ++s) {
      sums[s] = Unit::bias != 0 ? starts[s % Vectors] : Sums{};
      if (Use::adds) sums[s] += load<Sums>(place(s));
    }
    do {
#pragma GCC unroll 32
      for (int s = 0; s < Neurons * Vectors; ++s) {
        sums[s] = add(sums[s], Words{} + load<Word>(cells + s / Vectors * stride),
                      panel[s % Vectors * Use::vector_step]);
      }
      cells += depth;
      panel += Use::word_step;
    } while (--words > 0);
#pragma GCC unroll 32
    for (int s = 0; s < Neurons * Vectors; ++s) store(place(s), sums[s]);
  }

  int inputs_;
  int probes_;
  int carriers_;
  Sums* probe_starts_;
  Sums* carrier_starts_;
  Words* carrier_panel_;
  Words* probe_panel_;
};

}  // namespace qcortex::QCORTEX_KERNEL
