#pragma once

#include "host_tools/model/run/model_saver.hpp"
#include "host_tools/model/run/plan.hpp"
#include "host_tools/model/run/recording.hpp"
#include "host_tools/model/trainer.hpp"

namespace qcortex::host {

/// Learns until the plan's goal, the end of the stream or an interrupt, with progress and
/// checkpoints on the way. Returns the model, not yet saved.
Model run_plan(const Plan& plan, Trainer& trainer, ModelSaver* saver = nullptr,
               Recording* recording = nullptr);

}  // namespace qcortex::host
