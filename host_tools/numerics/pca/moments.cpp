#include "host_tools/numerics/pca/moments.hpp"

#include <algorithm>
#include <atomic>
#include <type_traits>
#include <utility>

#include "host_tools/numerics/linalg/product.hpp"
#include "host_tools/support/parallel.hpp"

namespace qcortex::host {
namespace {

using Eigen::Index;

constexpr Index block_rows = 2048;
constexpr Index values_per_job = 1 << 17;
constexpr int most_lanes = 4;            // each takes up to 13 MB
constexpr int narrowest_for_lanes = 24;  // else a block is done before a lane has woken
constexpr int widest_for_lanes = 1024;

}  // namespace

template <class Scalar>
MomentSum<Scalar>::MomentSum(int columns, int threads)
    : columns_(columns), threads_(threads), sums_(Matrix::Zero(columns + 1, columns + 1)) {
  add_lane();
}

template <class Scalar>
void MomentSum<Scalar>::add_lane() {
  lanes_.push_back(
      {Block<Scalar>(block_rows, columns_ + 1), Block<Scalar>(columns_ + 1, columns_ + 1)});
  lanes_.back().block.col(columns_).setOnes();
}

template <class Scalar>
void MomentSum<Scalar>::add(Index rows, const Fill<Scalar>& fill) {
  const Index per_job = values_per_job / columns_;
  for (Index done = 0; done < rows;) {
    if (filled_ == 0) done += add_side_by_side(done, rows, fill);
    const Index count = std::min(rows - done, block_rows - filled_);
    parallel_for((count + per_job - 1) / per_job, threads_, [&](Index job) {
      const Index first = job * per_job;
      fill(done + first,
           lanes_[0].block.block(filled_ + first, 0, std::min(per_job, count - first), columns_));
    });
    done += count;
    filled_ += count;
    if (filled_ == block_rows) flush();
  }
}

template <class Scalar>
Index MomentSum<Scalar>::add_side_by_side(Index first, Index end, const Fill<Scalar>& fill) {
  const int lanes = std::min(threads_, most_lanes);
  const Index blocks = (end - first) / block_rows / lanes * lanes;
  if (lanes == 1 || blocks == 0 || columns_ < narrowest_for_lanes || columns_ > widest_for_lanes) {
    return 0;
  }
  while (std::ssize(lanes_) < lanes) add_lane();
  std::atomic<Index> turn = 0;  // blocks enter the sums in order, so that the bits do not change
  const auto pass_turn = [&](Index ahead) {
    turn += ahead;
    turn.notify_all();
  };
  parallel_for(lanes, lanes, [&](Index index) {
    Lane& lane = lanes_[index];
    try {
      for (Index block = index; block < blocks && turn < blocks; block += lanes) {
        fill(first + block * block_rows, lane.block.leftCols(columns_));
        multiply_block(lane, block_rows, threads_ / lanes);
        for (Index seen = turn; seen < block; seen = turn) turn.wait(seen);
        if (turn == block) add_products(lane);
        pass_turn(1);
      }
    } catch (...) {
      pass_turn(blocks);  // so that no other lane waits for this one
      throw;
    }
  });
  return blocks * block_rows;
}

template <class Scalar>
void MomentSum<Scalar>::multiply_block(Lane& lane, Index count, int threads) {
  const auto rows = std::as_const(lane.block).topRows(count);
  multiply_strided<Scalar>(strided(rows.transpose()), strided(rows), strided(lane.products),
                           threads, Part::lower_triangle);
}

template <class Scalar>
void MomentSum<Scalar>::add_products(const Lane& lane) {
  for (Index row = 0; row <= columns_; ++row) {
    sums_.row(row).head(row + 1) += lane.products.row(row).head(row + 1).template cast<double>();
  }
}

template <class Scalar>
void MomentSum<Scalar>::flush() {
  multiply_block(lanes_[0], std::exchange(filled_, 0), threads_);
  add_products(lanes_[0]);
}

template <class Scalar>
Moments MomentSum<Scalar>::finish(const Vector& shift) {
  flush();
  lanes_.clear();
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
