#pragma once

#include <span>

#include "host_tools/io/patches/patch.hpp"
#include "host_tools/numerics/pca/whitening.hpp"

namespace qcortex::host {

/// Rebuilds an image from the codes of overlapping patches. Each patch counts most at its centre,
/// where the window let the neurons see it best.
class Mosaic {
 public:
  /// `decoder` turns codes into white rows.
  Mosaic(const Whitening& whitening, const Matrix& decoder, int threads);

  /// `original` must last until `finish`.
  void start(const Rows& original);
  /// `spots` lie in the original, one for each row of `codes`.
  void add(std::span<const Spot> spots, const RowsView& codes);
  /// Once the spots form a grid that covers every pixel.
  Rows finish();

 private:
  int side_;
  int threads_;
  bool restores_brightness_;  ///< which the whitening dropped, so that no code holds it
  Rows decoder_;
  Eigen::RowVectorXf mean_;
  Eigen::RowVectorXf trust_;
  Eigen::ArrayXd line_trust_;
  Eigen::ArrayXd column_trust_;
  const Rows* original_ = nullptr;
  Rows sums_;
  /// The trust laid on each line and each column. On a grid, a pixel's is their product.
  Eigen::ArrayXd down_;
  Eigen::ArrayXd across_;
};

}  // namespace qcortex::host
