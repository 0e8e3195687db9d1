#pragma once

#include <type_traits>

#include "host_tools/support/matrix.hpp"

// Matrix products at the speed of the processor's widest vectors.
//
// Eigen fixes its instruction set when it is compiled, a BLAS is slow to load, and both round a row
// differently according to its neighbours. Here each element is one chain of multiply-adds in index
// order, so its bits depend neither on the threads nor on how a stream was cut into blocks.

namespace qcortex::host {

/// A matrix in memory, in any layout.
template <class Scalar>
struct Strided {
  Scalar* data;
  Eigen::Index rows, cols, row_stride, col_stride;
};

template <class Stored>
auto strided(Stored&& matrix) {
  using Scalar = std::remove_pointer_t<decltype(matrix.data())>;
  return Strided<Scalar>{matrix.data(), matrix.rows(), matrix.cols(), matrix.rowStride(),
                         matrix.colStride()};
}

enum class Part { whole, lower_triangle };
enum class VectorUnit { baseline, avx2, avx512 };

VectorUnit widest_vector_unit();

/// out = a b, for float or double; `out` is row-major and shares no memory with `a` or `b`.
/// With `Part::lower_triangle`, elements above the diagonal are unspecified.
template <class Scalar>
void multiply_strided(Strided<const Scalar> a, Strided<const Scalar> b, Strided<Scalar> out,
                      int threads = 1, Part part = Part::whole,
                      VectorUnit unit = widest_vector_unit());

/// out = a b. Each is a matrix, map or block; `a` and `b` may also be a `.transpose()` of one.
template <class A, class B, class Out>
void multiply(const A& a, const B& b, Out&& out, int threads = 1) {
  multiply_strided<typename A::Scalar>(strided(a), strided(b), strided(out), threads);
}

/// a b, as `Rows` for floats and `Matrix` for doubles: `product(patches, weights.transpose())`.
template <class A, class B>
auto product(const A& a, const B& b, int threads = 1) {
  Eigen::Matrix<typename A::Scalar, Eigen::Dynamic, Eigen::Dynamic, Eigen::RowMajor> out(a.rows(),
                                                                                         b.cols());
  multiply(a, b, out, threads);
  return out;
}

/// a' a, in half the time of `product`.
template <class A>
auto gram(const A& a, int threads = 1) {
  decltype(product(a, a)) out(a.cols(), a.cols());
  const auto transposed = a.transpose();
  multiply_strided<typename A::Scalar>(strided(transposed), strided(a), strided(out), threads,
                                       Part::lower_triangle);
  out.template triangularView<Eigen::StrictlyUpper>() = out.transpose();
  return out;
}

}  // namespace qcortex::host
