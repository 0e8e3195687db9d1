#pragma once

#include <string>
#include <vector>

#include "host_tools/io/readers/tables/grid.hpp"

namespace qcortex::host::tables {

/// What stands above a table's data.
struct Header {
  std::size_t lines = 0;                ///< how many of the sample's lines it takes
  std::vector<std::string> names = {};  ///< by column; empty if no line names them
};

Header find_header(const Sample& sample, const Reading& reading, const Grid& grid);

}  // namespace qcortex::host::tables
