#pragma once

#include <string>
#include <vector>

#include "host_tools/io/files/npy.hpp"

namespace qcortex::host {

/// A named item in a .mat or .npz file.
struct Variable {
  std::string name;
  Shape shape = {};
  std::string obstacle = {};  ///< why it cannot serve, such as "a cell array"; empty if it can
};

/// The index of the variable named `wanted` or, if that is empty, of the only one that could be
/// meant: a matrix or a stack counts before vectors, and single numbers never do.
std::size_t choose_variable(const std::vector<Variable>& variables, const std::string& wanted,
                            const std::string& path);

}  // namespace qcortex::host
