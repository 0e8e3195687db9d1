#pragma once

#include <optional>
#include <string>

#include "host_tools/device/export/integer_model.hpp"
#include "host_tools/model/model.hpp"
#include "qcortex/live.hpp"

namespace qcortex::host {

/// Refuses a name that cannot start the header's identifiers.
void check_header_name(const std::string& name);

/// The text of a header for C99 and C++. `model` is one that the core can run.
std::string c_header(const Model& model, const std::optional<IntegerWhitening>& whitening,
                     const std::string& name);

/// The same for firmware that does not learn. It may share a program and a name with the other.
std::string frozen_header(const Model& model, const FrozenModel& frozen, const std::string& name);

/// The same for firmware that follows a live stream, from a tracker for `scale` counts per unit.
std::string live_header(const Model& model, Tracker& tracker, double scale,
                        const std::string& name);

}  // namespace qcortex::host
