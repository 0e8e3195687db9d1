#pragma once

// Lays vectors out for a Multiplier: each lane gets a word, which holds `depth` cells.

#include <algorithm>
#include <cstdint>
#include <span>
#include <type_traits>

#include "kernels/wide/vectors.hpp"
#include "qcortex/learner.hpp"

namespace qcortex::QCORTEX_KERNEL {

constexpr int count_of(int length, int unit) { return (length + unit - 1) / unit; }

template <class Unit>
struct Layout {
  using Cell = typename Unit::Cell;
  static constexpr int depth = Unit::depth;
  using Word = std::conditional_t<depth * sizeof(Cell) == 4, std::uint32_t, std::uint16_t>;
  using Words = Vector<Word, width>;
  /// A vector of 16-bit values, one for each input, fills this many vectors of words.
  static constexpr int spread = sizeof(Word) / 2;
  using Values = Vector<std::uint16_t, spread * width>;
  static constexpr int patch_vectors = block / width;
  static constexpr int patch_words = block / depth;

  static constexpr int probe_vectors(int inputs) {
    return count_of(inputs, width * depth) * width * patch_vectors;
  }
  static constexpr int carrier_columns(int inputs) {
    return count_of(inputs, spread * width) * spread;
  }

  /// A lane for each probe: word w of the probes from v * width on is panel[w * patch_vectors + v].
  [[gnu::flatten]] static void lay_out_probes(std::span<const Patch> probes, int inputs,
                                              Words* panel) {
    constexpr int step = width * depth;
    const int count = static_cast<int>(probes.size());
    for (int p = 0; p < count; p += width, ++panel) {
      Patch filled[width];
      const Patch* rows = &probes[p];
      if (p + width > count) {
        for (int row = 0; row < width; ++row) filled[row] = rows[std::min(row, count - p - 1)];
        rows = filled;
      }
      int first = 0;
      Words* out = panel;
      for (; first + step <= inputs; first += step, out += width * patch_vectors) {
        turn<width, Whole<Values>>(rows, first, inputs, out);
      }
      const int left = inputs - first;
      if (left > step / 2) {
        turn<width, Part<Values>>(rows, first, inputs, out);
      } else if (left > step / 4) {
        turn<width / 2, Part<Values>>(rows, first, inputs, out);
      } else if (left > 0) {
        turn<width / 4, Part<Values>>(rows, first, inputs, out);
      }
    }
  }

  /// A lane for each input: word w of the inputs from v * width on is panel[v * patch_words + w].
  [[gnu::flatten]] static void lay_out_carriers(std::span<const Patch> carriers, int inputs,
                                                Words* panel) {
    constexpr int step = spread * width;
    int first = 0;
    for (; first + step <= inputs; first += step, panel += spread * patch_words) {
      interleave<spread>(carriers, Whole<Values>(first, inputs), panel);
    }
    if (inputs - first > width) {
      interleave<spread>(carriers, Part<Values>(first, inputs), panel);
    } else if (inputs > first) {
      interleave<1>(carriers, Part<Values>(first, inputs), panel);
    }
  }

 private:
  /// Transposes a square of words, of which only the first `Needed` of each row matter.
  template <int Needed, class Slice>
  static void turn(const Patch* rows, int first, int inputs, Words* out) {
    const Slice low(first, inputs);
    [[maybe_unused]] const Slice high(first + spread * width, inputs);
    Words square[width];
#pragma GCC unroll 16
    for (int row = 0; row < width; ++row) {
      const Values values = low(rows[row]);
      if constexpr (sizeof(Cell) == 2) {
        square[row] = Words(values);
      } else {
        square[row] = Words(Unit::narrow(values, Needed == width ? high(rows[row]) : values));
      }
    }
    transpose(square);
#pragma GCC unroll 16
    for (int word = 0; word < Needed; ++word) out[word * patch_vectors] = square[word];
  }

  template <int Columns, class Slice>
  static void interleave(std::span<const Patch> carriers, Slice slice, Words* out) {
    const auto put = [&](auto values) {
      const auto half_words = [=](int p) {
        return sizeof(Cell) == 2 ? values(p) : (values(p) & 0xff) | values(p + 1) << 8;
      };
      const Values low = half_words(0);
      if constexpr (spread == 1) {
        *out = Words(low);
      } else {
        const Values high = half_words(depth / 2);
        *out = Words(shuffle<[](int i) { return i % 2 * 2 * width + i / 2; }>(low, high));
        if constexpr (Columns == 2) {
          out[patch_words] =
              Words(shuffle<[](int i) { return i % 2 * 2 * width + i / 2 + width; }>(low, high));
        }
      }
    };
    const Patch* rows = carriers.data();
    int left = static_cast<int>(carriers.size());
    for (; left >= depth; left -= depth, rows += depth, ++out) {
      put([=](int p) { return slice(rows[p]); });
    }
    if (left > 0) put([=](int p) { return p < left ? slice(rows[p]) : Values{}; });
  }
};

}  // namespace qcortex::QCORTEX_KERNEL
