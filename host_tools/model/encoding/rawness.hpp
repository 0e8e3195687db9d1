#pragma once

#include <string>

#include "host_tools/io/feeds/source.hpp"
#include "host_tools/model/model.hpp"

namespace qcortex::host {

/// Whether `source` needs the model's own whitening, or is white already. The number of columns
/// decides; where both would fit, it is raw unless it is white as it is and not when whitened.
/// Refuses a source that does not fit the model. `name` is the model's.
bool needs_whitening(Source& source, const Model& model, const std::string& name);

/// Refuses a source that cannot be the model's white input.
void check_white_input(const Source& source, const Model& model, const std::string& name);

}  // namespace qcortex::host
