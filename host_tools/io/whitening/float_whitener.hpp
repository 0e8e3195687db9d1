#pragma once

#include <span>

#include "host_tools/io/patches/patch.hpp"
#include "host_tools/io/readers/signal_source.hpp"
#include "host_tools/numerics/pca/whitening.hpp"

namespace qcortex::host {

/// Refuses images whose pixels have other bands than those of the whitening.
void check_bands(const Whitening& whitening, int bands);

/// Applies a whitening. Each result is finite, and depends on neither its neighbours nor the
/// threads. `white` has one row for each sample.
class FloatWhitener {
 public:
  FloatWhitener(const Whitening& whitening, int threads);

  /// Whether raw rows lose nothing that matters by being read as floats, which is faster.
  bool takes_floats() const { return takes_floats_; }

  void apply(const RowsView& raw, Eigen::Ref<Rows> white) const;
  void apply(const MatrixView& raw, Eigen::Ref<Rows> white) const;
  void apply(std::span<const Spot> spots, Eigen::Ref<Rows> white) const;

 private:
  template <class View>
  void apply_exactly(const View& raw, Eigen::Ref<Rows> white) const;

  int side_;
  int threads_;
  Eigen::RowVectorXd mean_;
  Matrix exact_;  ///< raw x kept
  Rows single_;
  bool takes_floats_;
};

}  // namespace qcortex::host
