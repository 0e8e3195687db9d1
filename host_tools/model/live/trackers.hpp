#pragma once

#include <memory>
#include <string>
#include <string_view>

#include "host_tools/model/model.hpp"
#include "qcortex/live.hpp"

namespace qcortex::host {

/// A tracker with memory of its own: the core on one of its kernels, or the float reference.
std::shared_ptr<Tracker> make_tracker(LiveSettings settings, bool floating = false, int kernel = 0);
/// The same from the bytes of `checkpoint_of`. Refuses damaged ones.
std::shared_ptr<Tracker> load_tracker(std::string_view state, bool floating = false,
                                      int kernel = 0);
std::string checkpoint_of(Tracker& tracker);

/// The affine maps between samples and sources, in the samples' units.
struct Unmixing {
  /// The latest of a tracker that hears `scales` counts per unit.
  static Unmixing of(const Tracker& tracker, const Vector& scales);
  static Unmixing of(const Model& model);

  Matrix filters;   ///< neurons x channels
  Matrix patterns;  ///< the same shape
  Vector offsets;
};

/// What one unit of a source adds to each channel, in counts.
Vector pattern_of(const Tracker& tracker, int neuron);

/// A tracker that starts from `unmixing`, and hears `scales` counts per unit.
std::shared_ptr<Tracker> start_tracker(const Unmixing& unmixing, const Vector& scales,
                                       std::uint32_t memory, bool floating = false, int kernel = 0);

/// Whether `model` holds a tracker of the core that heard `scale` counts per unit on every channel.
bool holds_tracker(const Model& model, double scale);
/// That tracker if there is one, or else one that starts from the model's filters.
std::shared_ptr<Tracker> device_tracker(const Model& model, double scale);

const char* name_of(qcortex_live_state state);
const char* name_of(qcortex_channel_state state);

}  // namespace qcortex::host
