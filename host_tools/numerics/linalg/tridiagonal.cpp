#include "host_tools/numerics/linalg/tridiagonal.hpp"

#include <algorithm>
#include <cmath>
#include <limits>
#include <utility>
#include <vector>

#include "host_tools/support/parallel.hpp"
#include "qcortex/random.hpp"

#ifdef __x86_64__
#define QCORTEX_WIDE_VECTORS [[gnu::target_clones("fma", "default")]]
#else
#define QCORTEX_WIDE_VECTORS
#endif

namespace qcortex::host {
namespace {

using Eigen::Index;
using Four [[gnu::vector_size(32), gnu::aligned(8), gnu::may_alias]] = double;

constexpr double epsilon = std::numeric_limits<double>::epsilon();

const Four& four(const double* values) { return *reinterpret_cast<const Four*>(values); }
Four& four(double* values) { return *reinterpret_cast<Four*>(values); }

/// x -= (u . x) u
QCORTEX_WIDE_VECTORS void subtract_projection(const double* u, double* x, Index size) {
  Four even = {}, odd = {};
  Index i = 0;
  for (; i + 8 <= size; i += 8) {
    even += four(u + i) * four(x + i);
    odd += four(u + i + 4) * four(x + i + 4);
  }
  even += odd;
  double dot = even[0] + even[1] + even[2] + even[3];
  for (; i < size; ++i) dot += u[i] * x[i];
  for (i = 0; i + 4 <= size; i += 4) four(x + i) -= dot * four(u + i);
  for (; i < size; ++i) x[i] -= dot * u[i];
}

/// `Count` rows of the lower triangle from row `first` on, in one pass over memory:
/// A -= u q' + q u', then p += A next. The rows share their loads of the four vectors.
template <int Count>
[[gnu::always_inline]] inline void update_rows(Matrix& a, Index first, const double* u,
                                               const double* q, const double* next, double* p) {
  double* rows[Count];
  double u_i[Count], q_i[Count], next_i[Count];
  Four dots[Count] = {};
#pragma GCC unroll 4
  for (int r = 0; r < Count; ++r) {
    rows[r] = &a(first + r, 0);
    u_i[r] = u[first + r];
    q_i[r] = q[first + r];
    next_i[r] = next[first + r];
  }
  const Index whole = first / 4 * 4;
  for (Index j = 0; j < whole; j += 4) {
    const Four u_j = four(u + j), q_j = four(q + j), next_j = four(next + j);
    Four sum = four(p + j);
#pragma GCC unroll 4
    for (int r = 0; r < Count; ++r) {
      const Four updated = four(rows[r] + j) - u_i[r] * q_j - q_i[r] * u_j;
      four(rows[r] + j) = updated;
      sum += next_i[r] * updated;
      dots[r] += updated * next_j;
    }
    four(p + j) = sum;
  }
#pragma GCC unroll 4
  for (int r = 0; r < Count; ++r) {
    double dot = dots[r][0] + dots[r][1] + dots[r][2] + dots[r][3];
    for (Index j = whole; j <= first + r; ++j) {
      rows[r][j] -= u_i[r] * q[j] + q_i[r] * u[j];
      if (j < first + r) p[j] += next_i[r] * rows[r][j];
      dot += rows[r][j] * next[j];
    }
    p[first + r] += dot;
  }
}

QCORTEX_WIDE_VECTORS void update_triangle(Matrix& a, Index size, const double* u, const double* q,
                                          const double* next, double* p) {
  constexpr int together = 3;  // as many as 16 registers hold
  Index row = 0;
  for (; row + together <= size; row += together) update_rows<together>(a, row, u, q, next, p);
  for (; row < size; ++row) update_rows<1>(a, row, u, q, next, p);
}

/// Turns `x` into the u whose reflection maps it to its last axis, and returns where it lands.
double make_reflection(Eigen::Ref<Eigen::RowVectorXd> x) {
  const double length = x.norm();
  if (length < epsilon * epsilon) {
    x.setZero();
    return 0;
  }
  double& last = x[x.size() - 1];
  const double image = -std::copysign(length, last);
  last -= image;
  x /= std::sqrt(length * std::abs(last));
  return image;
}

/// x = (T - shift I)^-1 x, by elimination with row exchanges. A zero pivot becomes a tiny one.
void solve_shifted(const Vector& diagonal, const Vector& off_diagonal, double shift, double* x) {
  struct Equation {
    double pivot, second, third, right;
  };
  const Index size = diagonal.size();
  const auto off = [&](Index i) { return i + 1 < size ? off_diagonal[i] : 0; };
  std::vector<Equation> upper(size);
  upper[0] = {diagonal[0] - shift, off(0), 0, x[0]};
  for (Index i = 0; i < size; ++i) {
    Equation below{};
    if (i + 1 < size) below = {off(i), diagonal[i + 1] - shift, off(i + 1), x[i + 1]};
    Equation& top = upper[i];
    if (std::abs(below.pivot) > std::abs(top.pivot)) std::swap(top, below);
    if (std::abs(top.pivot) < epsilon) top.pivot = std::copysign(epsilon, top.pivot);
    if (i + 1 == size) break;
    const double factor = below.pivot / top.pivot;
    upper[i + 1] = {below.second - factor * top.second, below.third - factor * top.third, 0,
                    below.right - factor * top.right};
  }
  double second = 0, third = 0;
  for (Index i = size - 1; i >= 0; --i) {
    x[i] = (upper[i].right - upper[i].second * second - upper[i].third * third) / upper[i].pivot;
    third = std::exchange(second, x[i]);
  }
}

}  // namespace

Tridiagonal::Tridiagonal(Matrix symmetric)
    : reflections_(std::move(symmetric)),
      diagonal_(reflections_.rows()),
      off_diagonal_(reflections_.rows() - 1) {
  const Index size = diagonal_.size();
  // The last reflection, still to be applied to the rows above it as A -= u q' + q u'.
  Eigen::RowVectorXd u = Eigen::RowVectorXd::Zero(size), q = u, p = u;
  for (Index last = size - 1; last >= 0; --last) {
    auto row = reflections_.row(last).head(last + 1);
    row -= u[last] * q.head(last + 1) + q[last] * u.head(last + 1);
    diagonal_[last] = row[last];
    if (last == 0) break;
    off_diagonal_[last - 1] = make_reflection(row.head(last));
    p.setZero();
    update_triangle(reflections_, last, u.data(), q.data(), row.data(), p.data());
    u.head(last) = row.head(last);
    q.head(last) = p.head(last) - u.head(last).dot(p.head(last)) / 2 * u.head(last);
  }
}

Matrix Tridiagonal::eigenvectors(const Vector& values) const {
  const Index size = diagonal_.size();
  Matrix vectors(values.size(), size);
  Index first_close = 0;
  for (Index i = 0; i < values.size(); ++i) {
    while (values[first_close] - values[i] > 1e-7 * std::max(1.0, values[0])) ++first_close;
    auto vector = vectors.row(i);
    for (Index j = 0; j < size; ++j) vector[j] = Random(0).fork(i).at(j) * 0x1p-31 - 1;
    // Inverse iteration. Removing the vectors of close eigenvalues tells them apart.
    for (int round = 0; round < 3; ++round) {
      solve_shifted(diagonal_, off_diagonal_, values[i], vector.data());
      for (Index j = first_close; j < i; ++j)
        subtract_projection(&vectors(j, 0), vector.data(), size);
      vector.normalize();
    }
    for (Index j = 0; j < i; ++j) subtract_projection(&vectors(j, 0), vector.data(), size);
    vector.normalize();
  }
  return vectors;
}

void Tridiagonal::to_original_axes(Matrix& vectors, int threads) const {
  constexpr Index in_cache = 50;
  parallel_for((vectors.rows() + in_cache - 1) / in_cache, threads, [&](Index job) {
    const Index first = job * in_cache;
    for (Index length = 1; length < reflections_.rows(); ++length) {
      for (Index i = first; i < std::min(vectors.rows(), first + in_cache); ++i) {
        subtract_projection(&reflections_(length, 0), &vectors(i, 0), length);
      }
    }
  });
}

}  // namespace qcortex::host
