#pragma once

#include <span>
#include <string>

#include "host_tools/io/readers/tables/cells.hpp"

namespace qcortex::host::tables {

/// Some of a table's lines, as one dialect splits them.
struct Reading {
  Dialect dialect;
  std::vector<Cells> rows = {};  ///< the lines with numbers that have the usual count of cells
  std::size_t score = 0;         ///< grows with the digits that are read as numbers
};

/// The reading that makes most sense of `lines`. What `given` leaves at 0 is told from them.
/// Refuses a table whose values depend on a decimal mark that cannot be told.
Reading best_reading(std::span<const std::string_view> lines, Dialect given,
                     const std::string& path);

/// Whether each pair of cells could be the two sides of a decimal comma.
bool could_be_split_numbers(const Reading& reading);

}  // namespace qcortex::host::tables
