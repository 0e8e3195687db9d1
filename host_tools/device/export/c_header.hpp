#pragma once

#include <optional>
#include <string>

#include "host_tools/device/export/integer_whitening.hpp"
#include "host_tools/model/model.hpp"

namespace qcortex::host {

/// Refuses a name that cannot start the header's identifiers.
void check_header_name(const std::string& name);

/// The text of a header for C99 and C++. `model` is one that the core can run.
std::string c_header(const Model& model, const std::optional<IntegerWhitening>& whitening,
                     const std::string& name);

}  // namespace qcortex::host
