#include "host_tools/numerics/linalg/rows.hpp"

#include <algorithm>
#include <cmath>
#include <limits>
#include <utility>

#include "host_tools/numerics/linalg/product.hpp"
#include "host_tools/numerics/linalg/widest.hpp"
#include "host_tools/support/parallel.hpp"

namespace qcortex::host {
namespace {

using Eigen::Index;

/// As many sums side by side as the widest vectors hold, so that all of them add in one order.
template <Index Lanes, class Scalar>
Scalar add_squares(const Scalar* values, Index count) {
  Scalar total = 0;
  Index i = 0;
  if (count >= Lanes) {
    Scalar sums[Lanes] = {};
    for (; i + Lanes <= count; i += Lanes) {
      for (Index lane = 0; lane < Lanes; ++lane) sums[lane] += values[i + lane] * values[i + lane];
    }
#pragma GCC unroll 8
    for (Index half = Lanes / 2; half > 0; half /= 2) {
      for (Index lane = 0; lane < half; ++lane) sums[lane] += sums[lane + half];
    }
    total = sums[0];
  }
  for (; i < count; ++i) total += values[i] * values[i];
  return total;
}

/// Sets each of `to` to `change(value, column)`, from column `first` on. Runs of a fixed length
/// become vectors, and shorter and shorter ones take what is left, which is all of a narrow row.
template <Index Run = 16, class From, class To, class Change>
void map_rows(Strided<const From> from, Strided<To> to, Change change, Index first = 0) {
  const Index runs = Run == 16 ? to.cols / Run : std::min<Index>((to.cols - first) / Run, 1);
  for (Index i = 0; runs > 0 && i < to.rows; ++i) {
    for (Index j = first; j < first + runs * Run; j += Run) {
      const From* in = from.data + i * from.row_stride + j;
      To* out = to.data + i * to.row_stride + j;
#pragma GCC ivdep
#pragma GCC unroll 1
      for (Index k = 0; k < Run; ++k) out[k] = change(in[k], j + k);
    }
  }
  if constexpr (Run > 1) map_rows<Run / 2>(from, to, change, first + runs * Run);
}

}  // namespace

double sum_of_squares(const AnyRows& rows) {
  return rows.visit([](const auto& all) -> double {
    return on_widest([values = all.data(), count = all.size()] {
      return add_squares<128 / sizeof *values>(values, count);
    });
  });
}

template <class Scalar>
void Centring::apply(const AnyRows& rows, Index first, Eigen::Ref<Block<Scalar>> out) const {
  const auto centre = [less = mean.data(), times = gains.data()](double value, Index j) {
    return static_cast<Scalar>((value - less[j]) * times[j]);
  };
  rows.visit([&](const auto& all) {
    const auto from = strided(all.middleRows(first, out.rows()));
    on_widest([=, to = strided(out)] { map_rows(from, to, centre); });
  });
}

void row_powers(const Eigen::Ref<const Rows>& rows, float* powers) {
  fill(powers, rows.rows(), [from = strided(rows)](Index i) {
    return add_squares<16>(from.data + i * from.row_stride, from.cols);
  });
}

template <class Scalar>
void to_finite_floats(const Eigen::Ref<const Block<Scalar>>& rows, Eigen::Ref<Rows> out) {
  const auto finite = [](Scalar value, Index /*column*/) {
    constexpr Scalar most = std::numeric_limits<float>::max();
    const Scalar capped = value > most ? most : std::isnan(value) ? 0 : value;
    return static_cast<float>(capped < -most ? -most : capped);
  };
  on_widest([=, from = strided(rows), to = strided(out)] { map_rows(from, to, finite); });
}

template <class Scalar>
void project(Index count, const Fill<Scalar>& fill, const Block<Scalar>& matrix,
             const Take<Scalar>& take, int threads) {
  // A result of whole vectors spares the product its ragged edge.
  constexpr Index lanes = 64 / sizeof(Scalar);
  Block<Scalar> padded(matrix.rows(), (matrix.cols() + lanes - 1) / lanes * lanes);
  padded << matrix, Block<Scalar>::Zero(matrix.rows(), padded.cols() - matrix.cols());

  const Index piece = std::min<Index>(count, matrix.rows() > 64 ? 192 : 384);
  const Index jobs = std::clamp<Index>(count * (padded.size() + 500) >> 23, 1, threads);
  parallel_for(jobs, threads, [&](Index job) {
    Block<Scalar> given(piece, padded.rows());
    Block<Scalar> result(piece, padded.cols());
    for (Index first = count * job / jobs, end = count * (job + 1) / jobs; first < end;) {
      const Index rows = std::min(piece, end - first);
      fill(first, given.topRows(rows));
      multiply(std::as_const(given).topRows(rows), std::as_const(padded), result.topRows(rows));
      take(first, result.topLeftCorner(rows, matrix.cols()));
      first += rows;
    }
  });
}

template void Centring::apply(const AnyRows&, Index, Eigen::Ref<Rows>) const;
template void Centring::apply(const AnyRows&, Index, Eigen::Ref<Matrix>) const;
template void to_finite_floats<float>(const Eigen::Ref<const Rows>&, Eigen::Ref<Rows>);
template void to_finite_floats<double>(const Eigen::Ref<const Matrix>&, Eigen::Ref<Rows>);
template void project(Index, const Fill<float>&, const Rows&, const Take<float>&, int);
template void project(Index, const Fill<double>&, const Matrix&, const Take<double>&, int);

}  // namespace qcortex::host
