#pragma once

#include <memory>
#include <string>
#include <vector>

#include "host_tools/io/feeds/pipe_source.hpp"
#include "host_tools/io/readers/inputs.hpp"
#include "host_tools/numerics/pca/whitening.hpp"

namespace qcortex::host {

/// Files, folders or a pipe.
struct Source : Inputs {
  PipeSource* pipe = nullptr;  ///< `signals`, if they come from a pipe
};

/// With a `dim`, a file holds bare float32 rows. A `whitening` that is going to be applied
/// supplies the --log and --columns with which it was made.
Source open_source(const std::vector<std::string>& paths, InputSettings settings, int dim,
                   const Whitening* whitening = nullptr);

/// Refuses a whitening that does not fit the source. `name` says where it is from.
void check_applies(const Whitening& whitening, const std::string& name, const Source& source);

}  // namespace qcortex::host
