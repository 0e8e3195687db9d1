#pragma once

#include <vector>

#include "host_tools/io/readers/tables/cells.hpp"
#include "host_tools/io/readers/tables/sample.hpp"

namespace qcortex::host::tables {

/// The sample as one dialect splits it.
struct Reading {
  Dialect dialect;
  std::size_t extent = 0;        ///< how many cells a typical row has, up to its last number
  std::vector<Cells> rows = {};  ///< the typical rows, as views of the sample
  std::size_t clean_rows = 0;    ///< those without a misspelt cell
  std::size_t score = 0;         ///< grows with the digits that are read as numbers
};

/// The reading that makes most sense of the sample. `decimal` is 0 unless the user gave it.
/// Refuses a table whose values depend on a decimal mark that cannot be told.
Reading best_reading(const Sample& sample, char decimal);

}  // namespace qcortex::host::tables
