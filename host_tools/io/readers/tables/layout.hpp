#pragma once

#include <set>
#include <string>
#include <vector>

#include "host_tools/io/readers/input_settings.hpp"
#include "host_tools/io/readers/tables/grid.hpp"

namespace qcortex::host::tables {

/// All that is needed to read a table's signals in one pass.
struct TableLayout {
  Grid grid;
  Lines::Position start = {};  ///< of the data
  std::size_t width = 0;       ///< columns that hold numbers or have a name
  std::set<std::string, std::less<>> header_lines = {};  ///< these recur where files were joined
  std::vector<std::size_t> columns = {};                 ///< those to read
  std::vector<std::string> names = {};                   ///< theirs, or empty
  std::string remark = {};                               ///< on the columns left out
};

TableLayout find_layout(const std::string& path, const InputSettings& settings);

}  // namespace qcortex::host::tables
