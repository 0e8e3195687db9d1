#pragma once

#include <cstdint>
#include <memory>
#include <optional>
#include <string>
#include <vector>

#include "host_tools/io/files/output_file.hpp"
#include "host_tools/model/design.hpp"
#include "host_tools/support/matrix.hpp"
#include "qcortex/learner.hpp"

namespace qcortex::host {

class Npz;
struct Whitening;

/// Where a run stood in its input, so that it can go on.
struct Bookmark {
  static constexpr std::uint64_t endless = INT64_MAX;

  std::string stream;       ///< the feed's identity; empty for a pipe
  std::uint64_t start = 0;  ///< how many patches had been learned before this stream
  std::uint64_t goal = 0;   ///< how many the run was to end with
  bool raw = false;         ///< whether --whitening was applied to it
  bool in_order = false;
  /// Past `goal`, the run goes on until it has made this many updates, or has converged.
  std::uint64_t updates = 0;
  bool to_convergence = false;
  std::string options = {};  ///< whatever else the caller needs in order to go on
};

/// What a model that has followed a live stream needs to go on doing so.
struct LiveState {
  std::string checkpoint;  ///< of the tracker
  bool floating;
  Matrix scaling;  ///< the state of its Digitiser
  std::uint64_t gaps;
};

/// A learner at one moment: what model.npz holds.
struct Model {
  Design design;
  Matrix weights;  ///< neurons x inputs, the exact values
  Matrix steps;
  Counters counters{};
  Schedule schedule = {};
  /// With this, the weights are the identity, and the whitening holds the tracker's latest filters.
  std::optional<LiveState> live = {};
  std::uint64_t saturated_inputs = 0;
  /// The whole state: a checkpoint of the core, or the reference's own bytes.
  std::string state;
  std::shared_ptr<const Whitening> whitening = {};  ///< null if unknown
  Bookmark bookmark = {};
  /// For each neuron of `state`, its source's row in `weights` and `steps`, or ~row if it is
  /// negated there. Empty if the sources keep the order of the neurons.
  std::vector<int> outputs = {};

  bool finished() const { return live || schedule.finished(design.settings); }
  /// The fewest patches that it must still hear to be finished.
  std::uint64_t patches_left() const;
  /// Whether it was thrown back so often that more of the same rows will not help.
  bool keeps_moving() const { return schedule.setbacks >= 3; }

  /// Neurons x raw inputs. They need the whitening.
  Matrix filters() const;
  Matrix basis() const;
};

/// Of every kind that the learner counts, which leaves out the inputs.
inline std::uint64_t total(const Saturations& counts) {
  return counts.responses + counts.drives + counts.traces + counts.weights;
}

void save_model(const Model& model, const std::string& path, Sync sync = Sync::no);

/// Refuses a damaged file, or one from a newer release, naming the cause.
Model load_model(const std::string& path);

/// The same two in memory.
Npz model_archive(const Model& model);
Model read_model(const Npz& file);

/// The matrix in a .npy file, or the `weights` of a .npz file.
Matrix load_weights(const std::string& path);

}  // namespace qcortex::host
