#pragma once

#include <nlohmann/json_fwd.hpp>
#include <optional>
#include <string>
#include <vector>

#include "host_tools/model/model.hpp"

namespace qcortex::host {

/// A model's counters, for a summary.
nlohmann::ordered_json describe_counters(const Model& model);

/// Nothing if learning has converged.
std::optional<std::string> why_unfinished(const Model& model);

/// What else a user must hear before trusting `model`. `sample` holds some of the patches that it
/// learned from, of which `distinct` were different.
std::vector<std::string> cautions(const Model& model, RowsView sample, std::uint64_t distinct);

}  // namespace qcortex::host
