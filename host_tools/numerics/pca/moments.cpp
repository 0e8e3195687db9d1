#include "host_tools/numerics/pca/moments.hpp"

#include <algorithm>
#include <type_traits>
#include <utility>

#include "host_tools/numerics/linalg/product.hpp"
#include "host_tools/support/parallel.hpp"

namespace qcortex::host {
namespace {

using Eigen::Index;

constexpr Index block_rows = 512;
constexpr Index work_per_thread = 1 << 22;

/// Wide sums are too large to hold several, and keep the threads busy within one product.
int lanes_for(int columns) { return columns <= 256 ? 4 : columns <= 1024 ? 2 : 1; }

}  // namespace

template <class Scalar>
MomentSum<Scalar>::MomentSum(int columns, int threads)
    : columns_(columns), threads_(threads), lanes_(lanes_for(columns)) {}

template <class Scalar>
typename MomentSum<Scalar>::Lane& MomentSum<Scalar>::lane(Index ahead) {
  Lane& lane = lanes_[(blocks_ + ahead) % lanes_.size()];
  if (lane.sums.size() == 0) {
    lane.block.resize(block_rows, columns_ + 1);
    lane.block.col(columns_).setOnes();
    lane.products.resize(columns_ + 1, columns_ + 1);
    lane.sums.setZero(columns_ + 1, columns_ + 1);
  }
  return lane;
}

template <class Scalar>
void MomentSum<Scalar>::add(Index rows, const Fill<Scalar>& fill) {
  const Index end = filled_ + rows;
  const Index jobs = std::min(std::ssize(lanes_), (end + block_rows - 1) / block_rows);
  const Index busy = rows * (columns_ * columns_ + 500) / work_per_thread;
  parallel_for(jobs, std::clamp<int>(busy, 1, threads_), [&](Index job) {
    Lane& own = lane(job);
    for (Index start = job * block_rows; start < end; start += jobs * block_rows) {
      const Index first = std::max(start, filled_);
      const Index count = std::min(start + block_rows, end) - first;
      fill(first - filled_, own.block.block(first - start, 0, count, columns_));
      if (start + block_rows <= end) add_block(own, block_rows);
    }
  });
  blocks_ += end / block_rows;
  filled_ = end % block_rows;
}

template <class Scalar>
void MomentSum<Scalar>::add_block(Lane& lane, Index rows) const {
  const auto block = std::as_const(lane.block).topRows(rows);
  multiply_strided<Scalar>(strided(block.transpose()), strided(block), strided(lane.products),
                           std::max(1, threads_ / lanes_for(columns_)), Part::lower_triangle);
  for (Index row = 0; row <= columns_; ++row) {
    lane.sums.row(row).head(row + 1) +=
        lane.products.row(row).head(row + 1).template cast<double>();
  }
}

template <class Scalar>
Moments MomentSum<Scalar>::finish(const Vector& shift) {
  if (filled_ > 0) add_block(lane(0), filled_);
  Matrix sums = std::move(lanes_.front().sums);
  for (const Lane& other : lanes_) {
    if (other.sums.size() > 0) sums += other.sums;
  }
  lanes_.clear();
  const double count = sums(columns_, columns_);
  const Vector offset = sums.row(columns_).head(columns_) / count;
  // Well above the error of the sums, along the worst direction of a thousand columns.
  constexpr double accuracy = std::is_same_v<Scalar, float> ? 5e-6 : 3e-11;
  Moments moments{static_cast<std::uint64_t>(count), shift + offset, Matrix(columns_, columns_),
                  accuracy / count * sums.diagonal().head(columns_)};
  for (Index i = 0; i < columns_; ++i) {
    for (Index j = 0; j <= i; ++j) {
      moments.covariance(i, j) = moments.covariance(j, i) =
          sums(i, j) / count - offset[i] * offset[j];
    }
  }
  return moments;
}

template class MomentSum<float>;
template class MomentSum<double>;

}  // namespace qcortex::host
