#pragma once

#include <vector>

#include "host_tools/studies/comparison/experiment.hpp"

namespace qcortex::host {

/// What `design` learns from a random half of the training rows, which its seed chooses. Such
/// filters differ from those of the whole by about as much as those differ from the truth.
Matrix learn_from_half(const Design& design, const Experiment& experiment, const Learn& learn);

/// Measures a loss of separation where the true sources are unknown. Sparseness cannot: it barely
/// moves when crosstalk grows from -40 to -30 dB.
class SeparationScale {
 public:
  /// `sources` stand in for the truth. `peers` are float's runs from other seeds, and `halves`
  /// come from `learn_from_half`.
  SeparationScale(Matrix sources, const std::vector<Run>& peers, const std::vector<Run>& halves);

  /// How many sources the data determine: those that half of the data give as well.
  Eigen::Index steady_sources() const { return std::ssize(steady_); }
  /// The estimated signal-to-interference ratio of `runs`, in dB, as a mean over those sources.
  double decibels(const std::vector<Run>& runs) const;
  double peer_decibels() const { return peer_decibels_; }

 private:
  /// For each source, the power of the others in its partner over its own, as a mean over `runs`.
  Vector crosstalk(const std::vector<Run>& runs) const;

  Matrix sources_;
  Vector uncertainty_;  ///< the crosstalk that comes of having only so much data
  std::vector<Eigen::Index> steady_;
  double peer_decibels_;
};

}  // namespace qcortex::host
