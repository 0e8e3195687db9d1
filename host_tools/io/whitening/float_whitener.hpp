#pragma once

#include <span>

#include "host_tools/io/patches/patch.hpp"
#include "host_tools/numerics/linalg/rows.hpp"
#include "host_tools/numerics/pca/whitening.hpp"

namespace qcortex::host {

/// Refuses images whose pixels have other bands than those of the whitening.
void check_bands(const Whitening& whitening, int bands);

/// How close white values must be: as a float can hold them, or well within the core's rounding.
enum class Accuracy { of_floats, of_samples };

/// Applies a whitening. Each result is finite, and depends on neither its neighbours nor the
/// threads. `white` has one row for each sample.
class FloatWhitener {
 public:
  FloatWhitener(const Whitening& whitening, int threads, Accuracy accuracy = Accuracy::of_floats);

  void apply(const AnyRows& raw, Eigen::Ref<Rows> white) const;
  void apply(std::span<const Spot> spots, Eigen::Ref<Rows> white) const;

 private:
  int side_;
  int threads_;
  Centring centring_;
  Matrix exact_;  ///< raw x kept; empty if single precision will do
  Rows single_;
};

}  // namespace qcortex::host
