#pragma once

#include <vector>
#include "host_tools/model/model.hpp"

namespace qcortex::host {

// Sources are numbered apart from the neurons that find them, so numbering changes nothing that is
// learned afterwards.

/// Each source's share of the variance that all of them give the raw input.
Vector variance_shares(const Model& model);

/// Puts the sources in the order of those shares, largest first, each with the sign that makes the
/// largest element of its pattern positive. White input has no such order, and is left alone.
void number_sources(Model& model);

/// Gives the model these `outputs`, in its weights, its steps and its state.
void set_outputs(Model& model, std::vector<int> outputs);

/// The row that an element of `outputs` names, and its sign there.
inline int row_of_output(int output) { return output < 0 ? ~output : output; }
inline int sign_of_output(int output) { return output < 0 ? -1 : 1; }

/// The model's `outputs`, spelled out even if that is empty.
std::vector<int> outputs_of(const Model& model);

}  // namespace qcortex::host
