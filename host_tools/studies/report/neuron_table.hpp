#pragma once

#include <vector>

#include "host_tools/numerics/analysis/gabor.hpp"
#include "host_tools/numerics/analysis/sparseness.hpp"
#include "host_tools/studies/report/table.hpp"

namespace qcortex::host {

/// A row for each neuron, numbered from 0. Either argument may be empty, and then has no columns.
Table neuron_table(const Sparseness& sparseness, const std::vector<Gabor>& fits = {});

}  // namespace qcortex::host
