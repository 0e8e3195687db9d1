#pragma once

#include <cstdint>
#include <string>
#include <vector>

#include "host_tools/support/matrix.hpp"

namespace qcortex::host {

/// The map from raw samples to white ones: white = whitening (raw - mean).
struct Whitening {
  Vector mean;
  Matrix whitening;    ///< kept x raw, with the window folded in
  Matrix dewhitening;  ///< raw x kept: raw is about mean + dewhitening white
  Vector eigenvalues;  ///< of all raw components, largest first
  int dropped = 0;     ///< leading components that were left out

  int side = 0;               ///< of a patch; 0 for signals
  double window = 0;          ///< the Gaussian's standard deviation in pixels; 0 for none
  bool log = false;           ///< whether images are read as log intensity
  std::string columns = {};   ///< the value of --columns
  std::uint64_t samples = 0;  ///< how many it was estimated from
  std::uint32_t seed = 0;
  std::vector<std::string> channels = {};  ///< the names of a table's columns, if it had any
  bool deep = false;                       ///< whether the first image had more than 8 bits
  int highpass = 0;  ///< the block of the `Highpass` through which it is learned from; 0 for none
  int bands = 1;     ///< values in a pixel: 3 for RGB

  int raw() const { return static_cast<int>(whitening.cols()); }
  int kept() const { return static_cast<int>(whitening.rows()); }
  /// The kept components' share of the variance that remains after the dropped ones.
  double variance_kept() const;
  /// Whether weights learned under one mean the same under the other.
  bool agrees_with(const Whitening& other) const;

  /// Neurons x raw: a response is a filter times the raw sample less the mean.
  Matrix filters(const Matrix& weights) const;
  /// Neurons x raw: the pattern that each neuron stands for, with the one gain that reconstructs
  /// best. For orthonormal weights and tight frames that is the pseudo-inverse. Other weights may
  /// be nearly singular, and their pseudo-inverse shows only the direction that they lack.
  Matrix basis(const Matrix& weights) const;
};

}  // namespace qcortex::host
