#pragma once

#include <cstdint>

#include "host_tools/support/matrix.hpp"

namespace qcortex::host {

/// Turns values in any unit into the 32-bit counts that a tracker takes, with no sight of what is
/// to come. Whole numbers stay as they are. Otherwise each channel gets a power of two from its
/// first values, and another if that keeps clipping, which the tracker follows as a change of gain.
class Digitiser {
 public:
  explicit Digitiser(int channels);
  /// From `state`. Refuses a damaged one.
  explicit Digitiser(Matrix state);
  /// With these counts per unit.
  static Digitiser with_scales(const Vector& scales);

  /// The power of two at which values up to `peak`, which vary over `range`, fit with room to
  /// spare.
  static double fitting_scale(double peak, double range);

  /// Takes the next row of the stream, which is finite. Returns how many values saturated.
  int next(const double* row, std::int32_t* counts);
  /// The same for any row, without adapting to it.
  int convert(const double* row, std::int32_t* counts) const;

  /// Counts per unit, for each channel.
  Vector scales() const;
  const Matrix& state() const { return state_; }

 private:
  void prime(const double* row);
  void review();

  Matrix state_;  ///< a column for each channel
};

}  // namespace qcortex::host
