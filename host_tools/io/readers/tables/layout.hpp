#pragma once

#include <set>
#include <string>
#include <vector>

#include "host_tools/io/readers/input_settings.hpp"
#include "host_tools/io/readers/signal_source.hpp"
#include "host_tools/io/readers/tables/grid.hpp"
#include "host_tools/io/readers/tables/lines.hpp"

namespace qcortex::host::tables {

/// All that is needed to read a table's signals in one pass. Between `start` and `end`, every line
/// is blank, a comment, a line of the header again, or a row.
struct TableLayout {
  Grid grid;
  std::shared_ptr<const MappedFile> text;
  SignalInfo info;
  Lines::Position start = {};
  std::size_t end = 0;
  std::size_t width = 0;                         ///< columns that hold numbers or have a name
  std::set<std::string_view> header_lines = {};  ///< these recur where files were joined
  std::vector<std::size_t> columns = {};         ///< those to read
  std::vector<std::string> left_out = {};        ///< columns and lines, in words
};

TableLayout find_layout(const std::string& path, const InputSettings& settings);

}  // namespace qcortex::host::tables
