#pragma once

#include "host_tools/io/checks/screening.hpp"
#include "host_tools/io/patches/patch_sampler.hpp"
#include "host_tools/io/readers/input_settings.hpp"
#include "host_tools/numerics/pca/pca_settings.hpp"
#include "host_tools/numerics/pca/whitening.hpp"

// Both say so when the data have fewer real dimensions than were asked for, and refuse data that
// have none.

namespace qcortex::host {

enum class Estimate {
  plain,      ///< the PCA of the sampler's pool 0, which it makes exactly white
  stationary  ///< where the images allow, `stationary_moments` of fewer patches: faster and truer
};

Whitening whiten_images(PatchSampler& sampler, const PcaSettings& settings,
                        const InputSettings& input, int threads,
                        Estimate estimate = Estimate::plain);

/// Takes the faults and the drift out of `recording`, and makes exactly white what remains.
Whitening whiten_signals(Screening& recording, const PcaSettings& settings,
                         const InputSettings& input, int threads);

}  // namespace qcortex::host
