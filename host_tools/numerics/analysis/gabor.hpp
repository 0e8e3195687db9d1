#pragma once

#include <vector>

#include "host_tools/support/matrix.hpp"

namespace qcortex::host {

/// amplitude exp(-u²/2 across² - v²/2 along²) cos(2π frequency u + phase), where u runs from the
/// centre across the stripes and v along them. Lengths are in pixels, angles in degrees.
struct Gabor {
  double x = 0;            ///< column of the centre
  double y = 0;            ///< row of the centre
  double orientation = 0;  ///< of u, from x towards y, in [0, 180): 0 gives upright stripes
  double frequency = 0;    ///< of the carrier, in cycles per pixel
  double across = 1;
  double along = 1;
  double phase = 0;
  double amplitude = 0;
  double r_squared = 0;  ///< share of the field's variance that the fit explains

  /// Where its spectrum peaks. An edge has a carrier near zero, yet a peak well above it.
  double peak_frequency() const;
  /// The spectrum's full width at half amplitude, in octaves. NaN if the band reaches down to zero.
  double bandwidth() const;
};

/// The R squared from which a field counts as a Gabor.
inline constexpr double good_gabor_fit = 0.7;

/// A least-squares fit to each row of `fields`, a picture of `side` x `side`.
/// A flat or non-finite row gets an amplitude and an R squared of 0.
std::vector<Gabor> fit_gabors(const Matrix& fields, int side, int threads = 1);

/// The share of `fits` that reach `good_gabor_fit`.
double gabor_share(const std::vector<Gabor>& fits);

}  // namespace qcortex::host
