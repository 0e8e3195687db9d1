#pragma once

// Moves on the compiler's generic vectors, which each instruction set turns into its own.

#include <cstddef>
#include <utility>

namespace qcortex::QCORTEX_KERNEL {

template <class Element, int Count>
struct VectorOf {
  using Type [[gnu::vector_size(Count * sizeof(Element))]] = Element;
};

template <class Element, int Count>
using Vector = typename VectorOf<Element, Count>::Type;

template <class Value>
[[gnu::always_inline]] inline Value load(const void* from) {
  Value value;
  __builtin_memcpy(&value, from, sizeof value);
  return value;
}

template <class Value>
[[gnu::always_inline]] inline void store(void* to, Value value) {
  __builtin_memcpy(to, &value, sizeof value);
}

/// Reads the 16-bit values of any row from `first` on, where they fill a vector. An instruction set
/// has a `Part` like it for rows of `length` that may end sooner, which gives zeros past the end.
template <class Values>
struct Whole {
  Whole(int first, int /*length*/) : offset(2 * first) {}
  Values operator()(const void* row) const {
    return load<Values>(static_cast<const char*>(row) + offset);
  }

  std::ptrdiff_t offset;
};

/// Element i of the result is element `Source(i)` of `a` followed by `b`.
template <auto Source, class Any>
[[gnu::always_inline]] inline Any shuffle(Any a, Any b) {
  return [&]<int... Index>(std::integer_sequence<int, Index...>) __attribute__((always_inline)) {
    return __builtin_shufflevector(a, b, Source(Index)...);
  }
  (std::make_integer_sequence<int, sizeof a / sizeof a[0]>{});
}

/// Swaps the off-diagonal quarters of every square of side 2 `Side`, then of the smaller ones.
template <int Count, int Side = Count / 2, class Any>
[[gnu::always_inline]] inline void transpose(Any (&rows)[Count]) {
  if constexpr (Side > 0) {
    constexpr auto upper = [](int i) { return (i & Side) != 0 ? Count + i - Side : i; };
    constexpr auto lower = [](int i) { return (i & Side) != 0 ? Count + i : i + Side; };
#pragma GCC unroll 16
    for (int row = 0; row < Count; ++row) {
      if ((row & Side) != 0) continue;
      const Any above = rows[row];
      rows[row] = shuffle<upper>(above, rows[row + Side]);
      rows[row + Side] = shuffle<lower>(above, rows[row + Side]);
    }
    transpose<Count, Side / 2>(rows);
  }
}

}  // namespace qcortex::QCORTEX_KERNEL
