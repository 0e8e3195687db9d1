#pragma once

#include "host_tools/job/model_saver.hpp"
#include "host_tools/job/plan.hpp"
#include "host_tools/job/recording.hpp"
#include "host_tools/learning/trainer.hpp"

namespace qcortex::host {

/// Learns until the plan's goal, the end of the stream or an interrupt, with progress and
/// checkpoints on the way. Returns the model, not yet saved. `recording` may be null.
Model run_plan(const Plan& plan, Trainer& trainer, ModelSaver& saver, Recording* recording);

}  // namespace qcortex::host
