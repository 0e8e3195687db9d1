#pragma once

#include <string>
#include <vector>
#include "host_tools/model/run/model_saver.hpp"
#include "host_tools/model/run/plan.hpp"
#include "host_tools/model/run/recording.hpp"
#include "host_tools/model/trainer.hpp"

namespace qcortex::host {

struct RunResult {
  Model model;  ///< not yet saved
  Ending ending;
  std::vector<std::string> cautions;  ///< what a user must hear before trusting the model
};

/// Learns until the plan's goal, the end of the stream or an interrupt, with progress and
/// checkpoints on the way.
RunResult run_plan(const Plan& plan, Trainer& trainer, ModelSaver* saver = nullptr,
                   Recording* recording = nullptr);

}  // namespace qcortex::host
