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
  /// One thread's working space.
  struct Lane {
    Block<Scalar> block;  ///< a further column of ones makes the product yield the sums too
    Block<Scalar> products;
  };

  void add_lane();
  /// Gives each thread whole blocks, which keeps them busier than sharing one. Returns how many of
  /// the rows from `first` to `end` it took.
  Eigen::Index add_side_by_side(Eigen::Index first, Eigen::Index end, const Fill<Scalar>& fill);
  static void multiply_block(Lane& lane, Eigen::Index count, int threads);
  void add_products(const Lane& lane);
  void flush();

  int columns_;
  int threads_;
  std::vector<Lane> lanes_;
  Eigen::Index filled_ = 0;  ///< rows that wait in the first lane's block
  Matrix sums_;
};

}  // namespace qcortex::host
