#pragma once

#include <cstdint>
#include <vector>

#include "host_tools/numerics/linalg/rows.hpp"

namespace qcortex::host {

/// Whether signals are whitened in double precision. Single is twice as fast, and serves image
/// patches and the strong components of wide signals, once their mean is out of the way.
constexpr bool needs_doubles(int raw, int kept) {
  return raw <= 512 || (raw <= 1024 && 2 * kept > raw);
}

struct Moments {
  std::uint64_t count = 0;
  Vector mean;
  Matrix covariance;  ///< X'X / n of the centred rows
  Vector noise;       ///< for each column, a variance that rounding alone could produce
};

/// Sums the moments of a stream of rows. The bits depend on neither the threads nor the calls.
template <class Scalar>
class MomentSum {
 public:
  MomentSum(int columns, int threads);

  /// `fill` takes off a constant that is near the mean.
  void add(Eigen::Index rows, const Fill<Scalar>& fill);
  /// Call it once, after at least one row. `shift` is the constant that was taken off.
  Moments finish(const Vector& shift);

 private:
  /// Blocks of rows go to the lanes in turn, and each lane is one thread's job.
  struct Lane {
    Block<Scalar> block;  ///< a further column of ones makes the product yield the sums too
    Block<Scalar> products;
    Matrix sums;
  };

  /// That of the block which comes so many after the next.
  Lane& lane(Eigen::Index ahead);
  void add_block(Lane& lane, Eigen::Index rows) const;

  int columns_;
  int threads_;
  std::vector<Lane> lanes_;
  Eigen::Index blocks_ = 0;  ///< that have been added
  Eigen::Index filled_ = 0;  ///< rows that wait in the next block
};

}  // namespace qcortex::host
