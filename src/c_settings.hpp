#pragma once

#include "qcortex/settings.h"
#include "qcortex/settings.hpp"

namespace qcortex {

/// `default_settings` for any sizes. Those out of range stay so, for `find_fault`.
Settings defaults_for_c(int inputs, int neurons, Precision precision,
                        Objective objective = Objective::cauchy,
                        Decorrelation decorrelation = Decorrelation::constraint);

Settings from_c(const qcortex_settings& given);
qcortex_settings to_c(const Settings& given);

}  // namespace qcortex
