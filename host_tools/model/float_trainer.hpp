#pragma once

#include <string_view>

#include "host_tools/model/trainer.hpp"

namespace qcortex::host {

/// The double-precision reference, from starting weights or from a saved state.
std::unique_ptr<Trainer> float_trainer(const Settings& settings, const Matrix& weights,
                                       int threads);
std::unique_ptr<Trainer> float_trainer(std::string_view state, int threads);

}  // namespace qcortex::host
