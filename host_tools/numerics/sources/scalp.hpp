#pragma once

#include <array>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "host_tools/support/matrix.hpp"

namespace qcortex::host {

/// On a head seen from above: x towards the right ear and y towards the nose. The distance from the
/// centre is the angle from the vertex, and is 1 on the ring through Fpz, T7 and Oz.
using ScalpPlace = Eigen::Vector2d;

/// Of an electrode of the 10-20, 10-10 or 10-5 system, however it is dressed: "EEG Fp1-REF".
std::optional<ScalpPlace> standard_place(std::string_view channel);

/// The electrodes of a recording.
struct Scalp {
  /// The radius of the disc that holds the head and the electrodes, but for a few strays such as
  /// those under the eyes, which would leave much of it to extrapolation.
  double reach() const;
  /// Channels x pixels: a pattern times this is its thin-plate spline on a picture of `side` x
  /// `side`, with the nose at the top, whose corner pixels lie on the square around the disc.
  Matrix interpolation(int side) const;

  std::vector<std::optional<ScalpPlace>> places;  ///< for each channel
};

/// From unit vectors (right, nose, up) if there are any, and otherwise from the names. None unless
/// at least half of the channels get places of their own, which do not lie along one row.
std::optional<Scalp> locate_electrodes(
    const std::vector<std::string>& names,
    const std::vector<std::optional<std::array<double, 3>>>& positions);

}  // namespace qcortex::host
