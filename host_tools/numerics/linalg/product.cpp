#include "host_tools/numerics/linalg/product.hpp"

#include <algorithm>
#include <cstring>
#include <memory>
#include <stdexcept>

#include "host_tools/support/parallel.hpp"

namespace qcortex::host {
namespace {

using Eigen::Index;

constexpr int tile_rows = 6;
constexpr Index block_depth = 256;       // a tile's rows of `a` stay in the first cache
constexpr Index block_row_bytes = 1024;  // and a block of `b` in the second
constexpr Index work_per_thread = Index{1} << 22;

/// The rows `first_row` to `end_row` of out = a b.
template <class Scalar>
struct Job {
  Strided<const Scalar> a, b;
  Strided<Scalar> out;
  Part part;
  Index first_row, end_row;
};

/// The product for vectors of `vector_bytes`, with `tile_rows` x `tile_vectors` sums held in
/// registers. Everything is inlined into one caller per instruction set, so no symbol is shared
/// among them.
template <class Scalar, int vector_bytes, int tile_vectors>
class Tiling {
 public:
  [[gnu::always_inline]] static void run(const Job<Scalar>& job) {
    const Index block_cols = std::min<Index>(block_row_bytes / sizeof(Scalar), padded(job.b.cols));
    std::size_t room =
        std::min(block_depth, job.b.rows) * block_cols * sizeof(Scalar) + vector_bytes;
    const auto storage = std::make_unique_for_overwrite<char[]>(room);
    void* start = storage.get();
    auto* packed = static_cast<Scalar*>(std::align(vector_bytes, room - vector_bytes, start, room));

    const Index cols = job.part == Part::whole ? job.b.cols : std::min(job.b.cols, job.end_row);
    for (Index col = 0; col < cols; col += block_cols) {
      for (Index k = 0; k < job.b.rows; k += block_depth) {
        const Block block{k, std::min(block_depth, job.b.rows - k), col,
                          std::min(cols, col + block_cols)};
        pack(job.b, block, packed);
        multiply_block(job, block, packed);
      }
    }
  }

 private:
  using Lanes [[gnu::vector_size(vector_bytes), gnu::aligned(sizeof(Scalar)), gnu::may_alias]] =
      Scalar;
  static constexpr Index lane_count = vector_bytes / sizeof(Scalar);
  static constexpr Index tile_cols = tile_vectors * lane_count;

  struct Block {
    Index k, depth, first_col, end_col;
  };

  static constexpr Index padded(Index cols) {
    return (cols + lane_count - 1) / lane_count * lane_count;
  }

  /// The width of the next panel. They are about equal, since a narrow tile waits for its own sums.
  static constexpr Index panel_width(Index cols_left) {
    const Index panels = (cols_left + tile_cols - 1) / tile_cols;
    return padded((cols_left + panels - 1) / panels);
  }

  /// Copies a block of `b` as panels one tile wide, padded with zeros to whole vectors.
  [[gnu::always_inline]] static void pack(const Strided<const Scalar>& b, const Block& block,
                                          Scalar* packed) {
    for (Index col = block.first_col, cols = 0; col < block.end_col; col += cols) {
      cols = std::min(panel_width(block.end_col - col), block.end_col - col);
      for (Index k = block.k; k < block.k + block.depth; ++k, packed += padded(cols)) {
        const Scalar* from = b.data + k * b.row_stride + col * b.col_stride;
        Index j = 0;
        for (; b.col_stride == 1 && j + lane_count <= cols; j += lane_count) {
          std::memcpy(packed + j, from + j, vector_bytes);
        }
        if (j < cols) std::memset(packed + padded(cols) - lane_count, 0, vector_bytes);
#pragma GCC unroll 4
        for (; j < cols; ++j) packed[j] = from[j * b.col_stride];
      }
    }
  }

  [[gnu::always_inline]] static void multiply_block(const Job<Scalar>& job, const Block& block,
                                                    const Scalar* packed) {
    for (Index row = job.first_row; row < job.end_row; row += tile_rows) {
      const Index end_col = job.part == Part::whole
                                ? block.end_col
                                : std::min(block.end_col, padded(row + tile_rows));
      for (Index col = block.first_col, width = 0; col < end_col; col += width) {
        width = panel_width(block.end_col - col);
        multiply_tile<tile_rows, tile_vectors>(job, block, row, col, std::min(width, end_col - col),
                                               packed + (col - block.first_col) * block.depth,
                                               width);
      }
    }
  }

  template <int rows, int vectors>
  [[gnu::always_inline]] static void multiply_tile(const Job<Scalar>& job, const Block& block,
                                                   Index row, Index col, Index cols,
                                                   const Scalar* panel, Index width) {
    if constexpr (rows == tile_rows && vectors == tile_vectors) {
      if (job.end_row - row <= rows / 2)
        return multiply_tile<rows / 2, vectors>(job, block, row, col, cols, panel, width);
    }
    constexpr Index last = (vectors - 1) * lane_count;
    if constexpr (vectors > 1) {
      if (cols <= last)
        return multiply_tile<rows, vectors - 1>(job, block, row, col, cols, panel, width);
    }
    // A tile that overhangs the result repeats the last row, and keeps its last vectors in copies.
    const Scalar* a[rows];
    Scalar* out[rows];
#pragma GCC unroll 6
    for (int i = 0; i < rows; ++i) {
      const Index within = std::min(row + i, job.end_row - 1);
      a[i] = job.a.data + within * job.a.row_stride + block.k * job.a.col_stride;
      out[i] = job.out.data + within * job.out.row_stride + col;
    }
    const bool overhangs = cols < vectors * lane_count;
    Scalar ends[rows][lane_count];
    const auto place = [&](int s) {
      const bool copied = s % vectors == vectors - 1 && overhangs;
      return copied ? ends[s / vectors] : out[s / vectors] + s % vectors * lane_count;
    };

    Lanes sums[rows * vectors]{};
    if (block.k > 0) {
      for (int i = 0; overhangs && i < rows; ++i) {
        std::memset(ends[i], 0, vector_bytes);
        std::copy(out[i] + last, out[i] + cols, ends[i]);
      }
#pragma GCC unroll 24
      for (int s = 0; s < rows * vectors; ++s) sums[s] = *reinterpret_cast<Lanes*>(place(s));
    }
    const Index a_step = job.a.col_stride;
    for (Index k = 0; k < block.depth; ++k, panel += width) {
#pragma GCC unroll 24
      for (int s = 0; s < rows * vectors; ++s) {
        sums[s] += a[s / vectors][k * a_step] * reinterpret_cast<const Lanes*>(panel)[s % vectors];
      }
    }
#pragma GCC unroll 24
    for (int s = 0; s < rows * vectors; ++s) *reinterpret_cast<Lanes*>(place(s)) = sums[s];
    for (int i = 0; overhangs && i < rows; ++i) std::copy_n(ends[i], cols - last, out[i] + last);
  }
};

#ifdef __x86_64__
template <class Scalar>
[[gnu::target("avx512f,fma")]] void run_avx512(const Job<Scalar>& job) {
  Tiling<Scalar, 64, 4>::run(job);
}

template <class Scalar>
[[gnu::target("avx2,fma")]] void run_avx2(const Job<Scalar>& job) {
  Tiling<Scalar, 32, 2>::run(job);
}
#endif

template <class Scalar>
void run(const Job<Scalar>& job, [[maybe_unused]] VectorUnit unit) {
#ifdef __x86_64__
  if (unit == VectorUnit::avx512) return run_avx512(job);
  if (unit == VectorUnit::avx2) return run_avx2(job);
  Tiling<Scalar, 16, 2>::run(job);
#else
  Tiling<Scalar, 16, 4>::run(job);  // aarch64 has 32 vector registers
#endif
}

}  // namespace

VectorUnit widest_vector_unit() {
#ifdef __x86_64__
  if (__builtin_cpu_supports("avx512f")) return VectorUnit::avx512;
  if (__builtin_cpu_supports("avx2") && __builtin_cpu_supports("fma")) return VectorUnit::avx2;
#endif
  return VectorUnit::baseline;
}

template <class Scalar>
void multiply_strided(Strided<const Scalar> a, Strided<const Scalar> b, Strided<Scalar> out,
                      int threads, Part part, VectorUnit unit) {
  if (a.cols != b.rows || out.rows != a.rows || out.cols != b.cols ||
      (out.col_stride != 1 && out.cols > 1)) {
    throw std::logic_error("the shapes in a matrix product do not match");
  }
  if (out.rows == 0 || out.cols == 0) return;
  for (Index row = 0; a.cols == 0 && row < out.rows; ++row) {
    std::fill_n(out.data + row * out.row_stride, out.cols, 0);
  }
  const Index parts = std::clamp<Index>(a.rows * a.cols * b.cols / work_per_thread, 1, threads);
  const auto boundary = [&](std::size_t index) {
    const double share = static_cast<double>(index) / parts;
    return static_cast<Index>(a.rows * (part == Part::whole ? share : std::sqrt(share)));
  };
  parallel_for(parts, threads, [&](std::size_t index) {
    run<Scalar>({a, b, out, part, boundary(index), boundary(index + 1)}, unit);
  });
}

template void multiply_strided(Strided<const float>, Strided<const float>, Strided<float>, int,
                               Part, VectorUnit);
template void multiply_strided(Strided<const double>, Strided<const double>, Strided<double>, int,
                               Part, VectorUnit);

}  // namespace qcortex::host
