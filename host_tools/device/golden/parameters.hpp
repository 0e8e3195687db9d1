#pragma once

#include <cstdint>
#include <string>
#include <utility>
#include <vector>

#include "qcortex/settings.hpp"

namespace qcortex::host {

using Parameters = std::vector<std::pair<std::string, std::int64_t>>;

/// Writes what is fixed in hardware: the drive tables, and the settings, with `more` after them, as
/// Verilog and as JSON.
void write_parameters(const Settings& settings, const Parameters& more, const std::string& folder);

}  // namespace qcortex::host
