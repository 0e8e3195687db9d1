#pragma once

#include <string>
#include <vector>

#include "host_tools/studies/paper/claims.hpp"

namespace qcortex::host::paper {

/// Makes `folder`, and refuses before any work is done if a model would replace one of `files`.
void prepare_folder(const std::string& folder, const std::vector<std::string>& files);

/// Writes the page, its figures, the tables and the models. `inputs` are as the user named them, or
/// none for the built-in photographs. No table replaces one of `files`. Returns the page's path.
std::string write_report(const Replication& study, const std::vector<Claim>& claims,
                         const std::vector<std::string>& inputs,
                         const std::vector<std::string>& files, const std::string& folder);

}  // namespace qcortex::host::paper
