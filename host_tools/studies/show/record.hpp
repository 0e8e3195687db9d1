#pragma once

#include <string>

#include "host_tools/io/files/npz.hpp"

namespace qcortex::host {

/// What `learn --record` wrote.
struct LearningRecord {
  /// Whether it ends near these weights, neuron for neuron.
  bool leads_to(const Matrix& model_weights) const;

  std::string name;
  std::string settings;  ///< JSON
  Eigen::Index neurons;
  Eigen::Index inputs;
  Vector patches;  ///< for each snapshot
  Vector updates;
  Rows weights;  ///< a row for each snapshot, neuron after neuron
  Rows steps;
};

bool is_record(const Npz& file);
LearningRecord read_record(const Npz& file);

}  // namespace qcortex::host
