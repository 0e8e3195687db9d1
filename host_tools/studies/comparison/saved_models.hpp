#pragma once

#include <optional>
#include <string>

#include "host_tools/io/feeds/dataset.hpp"
#include "host_tools/model/model.hpp"
#include "host_tools/studies/comparison/verdict.hpp"

namespace qcortex::host {

struct SavedModel {
  std::string path;
  Model model;
};

/// Judges `subject` against `reference`, and fills `report`. Sparseness needs `data`, which is
/// white as the reference's inputs are. Without it, the fields themselves must match.
Verdict compare_models(const SavedModel& subject, const SavedModel& reference,
                       const std::optional<Dataset>& data, double tolerance, ReportFolder& report);

}  // namespace qcortex::host
