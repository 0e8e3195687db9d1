#pragma once

#include <optional>
#include <string>

#include "host_tools/io/files/npz.hpp"
#include "host_tools/numerics/pca/whitening.hpp"
#include "host_tools/numerics/sources/scalp.hpp"
#include "host_tools/studies/report/page.hpp"

namespace qcortex::host {

/// What `learn --record` wrote.
struct LearningRecord {
  /// Whether it ends near these weights, neuron for neuron.
  bool leads_to(const Matrix& model_weights) const;

  std::string name;
  Eigen::Index neurons;
  Eigen::Index inputs;
  Vector patches;  ///< for each snapshot
  Vector updates;
  Rows weights;  ///< a row for each snapshot, neuron after neuron
  Rows steps;
};

bool is_record(const Npz& file);
LearningRecord read_record(const Npz& file);

/// Plays the learning. Fields are pictures, scalp maps or strips of channels, as far as `whitening`
/// and `scalp` allow, and otherwise the weights themselves.
void add_playback(Page& page, const LearningRecord& record, const Whitening* whitening,
                  const std::optional<Scalp>& scalp);

}  // namespace qcortex::host
