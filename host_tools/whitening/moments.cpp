#include "host_tools/whitening/moments.hpp"

#include <algorithm>
#include <type_traits>
#include <utility>

#include "host_tools/linalg/product.hpp"
#include "host_tools/support/parallel.hpp"

namespace qcortex::host {
namespace {

using Eigen::Index;

constexpr Index block_rows = 2048;
constexpr Index values_per_job = 1 << 17;

}  // namespace

template <class Scalar>
MomentSum<Scalar>::MomentSum(int columns, int threads)
    : columns_(columns),
      threads_(threads),
      block_(block_rows, columns + 1),
      products_(columns + 1, columns + 1),
      sums_(Matrix::Zero(columns + 1, columns + 1)) {
  block_.col(columns).setOnes();
}

template <class Scalar>
void MomentSum<Scalar>::add(Index rows, const Fill& fill) {
  const Index per_job = values_per_job / columns_;
  for (Index done = 0; done < rows;) {
    const Index count = std::min(rows - done, block_rows - filled_);
    parallel_for((count + per_job - 1) / per_job, threads_, [&](Index job) {
      const Index first = job * per_job;
      fill(done + first,
           block_.block(filled_ + first, 0, std::min(per_job, count - first), columns_));
    });
    done += count;
    filled_ += count;
    if (filled_ == block_rows) flush();
  }
}

template <class Scalar>
void MomentSum<Scalar>::flush() {
  const auto rows = std::as_const(block_).topRows(std::exchange(filled_, 0));
  multiply_strided<Scalar>(strided(rows.transpose()), strided(rows), strided(products_), threads_,
                           Part::lower_triangle);
  const Index jobs = sums_.size() / values_per_job + 1;
  parallel_for(jobs, threads_, [&](Index job) {
    for (Index row = job; row <= columns_; row += jobs) {
      sums_.row(row).head(row + 1) += products_.row(row).head(row + 1).template cast<double>();
    }
  });
}

template <class Scalar>
Moments MomentSum<Scalar>::finish(const Vector& shift) {
  flush();
  block_ = products_ = {};
  const double count = sums_(columns_, columns_);
  const Vector offset = sums_.row(columns_).head(columns_) / count;
  // Well above the error of the sums, along the worst direction of a thousand columns.
  constexpr double accuracy = std::is_same_v<Scalar, float> ? 5e-6 : 3e-11;
  Moments moments{static_cast<std::uint64_t>(count), shift + offset, Matrix(columns_, columns_),
                  accuracy / count * sums_.diagonal().head(columns_)};
  for (Index i = 0; i < columns_; ++i) {
    for (Index j = 0; j <= i; ++j) {
      moments.covariance(i, j) = moments.covariance(j, i) =
          sums_(i, j) / count - offset[i] * offset[j];
    }
  }
  sums_ = {};
  return moments;
}

template class MomentSum<float>;
template class MomentSum<double>;

}  // namespace qcortex::host
