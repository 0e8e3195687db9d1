#pragma once

#include <memory>
#include <vector>

#include "host_tools/numerics/analysis/gabor.hpp"
#include "host_tools/numerics/analysis/sparseness.hpp"
#include "host_tools/numerics/pca/whitening.hpp"

namespace qcortex::host::paper {

/// White patches of images.
struct Stimuli {
  RowsView batch;   ///< the paper's protocol learns from these alone
  RowsView stream;  ///< many more, for the streaming rule
  RowsView held_out;
  std::shared_ptr<const Whitening> whitening;
};

/// What one set of weights has learned.
struct Fields {
  Matrix basis;
  std::vector<Gabor> fits;
  Sparseness sparseness;   ///< held out
  double sd = 0;           ///< of the responses, averaged over neurons
  double correlation = 0;  ///< the largest between two neurons
  double r_squared = 0;    ///< the median of the fits
  double radius = 0;   ///< the median RMS distance of a field's energy from its centre, in pixels
  double overfit = 0;  ///< mean kurtosis on the batch, over that on held-out patches
  double dark_lines = 0;  ///< the share of fields that are dark lines on a bright ground
};

Fields measure_fields(const Matrix& weights, const Stimuli& stimuli);

}  // namespace qcortex::host::paper
