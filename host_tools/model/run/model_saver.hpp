#pragma once

#include <chrono>
#include <string>

#include "host_tools/model/model.hpp"

namespace qcortex::host {

/// Writes a run's model: now and then as a checkpoint, and at the end. An unrelated file that the
/// first checkpoint would replace is kept beside it until the run ends well.
class ModelSaver {
 public:
  /// `resumed_from` is empty for a new run.
  ModelSaver(std::string path, const std::string& resumed_from, double seconds_apart);

  bool checkpoint_due() const { return Clock::now() >= next_; }
  bool has_checkpoint() const { return has_checkpoint_; }
  void checkpoint(const Model& model);
  void finish(const Model& model);

  /// Where things are, for a run that is about to fail.
  std::string whereabouts() const;

 private:
  using Clock = std::chrono::steady_clock;

  std::string path_;
  bool in_place_;
  std::string earlier_;  ///< the copy that this run made, if any
  Clock::duration interval_;
  Clock::time_point next_;
  bool has_checkpoint_ = false;
};

}  // namespace qcortex::host
