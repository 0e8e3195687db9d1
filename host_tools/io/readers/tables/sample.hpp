#pragma once

#include <string>
#include <vector>

#include "host_tools/io/readers/tables/lines.hpp"

namespace qcortex::host::tables {

struct SampleLine {
  std::string text;
  Lines::Position position;
};

/// The part of a table from which its dialect and layout are told.
struct Sample {
  std::string path;
  std::vector<SampleLine> head = {};     ///< the first lines that are not blank
  std::vector<std::string> probes = {};  ///< lines from all over the rest, in order
  char declared_separator = 0;           ///< by a line such as sep=;
};

Sample take_sample(const std::string& path, int skip_lines);

}  // namespace qcortex::host::tables
