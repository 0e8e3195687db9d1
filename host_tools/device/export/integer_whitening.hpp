#pragma once

#include <cstdint>
#include <vector>

#include "host_tools/numerics/pca/whitening.hpp"
#include "qcortex/whitener.h"

namespace qcortex::host {

/// A whitening as the core applies it, for a sensor that gives `scale` counts per unit of the data
/// from which it was estimated.
struct IntegerWhitening {
  /// Refuses a whitening that the core's integers cannot hold, naming the cause.
  IntegerWhitening(const Whitening& whitening, double counts_per_unit);

  /// It points into this object.
  qcortex_whitener whitener() const;

  double scale;
  std::vector<std::int16_t> matrix;
  std::vector<std::int16_t> fine;  ///< empty where 16 bits are enough
  std::vector<std::int64_t> offsets;
  std::vector<std::uint8_t> shifts;
  /// An estimate of the worst component's r.m.s. error from rounding the matrix.
  double error = 0;
};

/// The mean raw sample in counts. Refuses one that does not fit in 32 bits.
Vector mean_counts(const Whitening& whitening, double scale);

/// What rounding the raw values to whole counts adds to the worst component, r.m.s.
double count_noise(const Whitening& whitening, double scale);

/// 255 for photographs, and 1 for data in counts. Refuses anything else, asking for --scale.
double default_scale(const Whitening& whitening);

}  // namespace qcortex::host
