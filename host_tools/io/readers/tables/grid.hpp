#pragma once

#include <vector>

#include "host_tools/io/readers/tables/dialect.hpp"

namespace qcortex::host::tables {

/// What a row of data looks like in one table.
struct Grid {
  Dialect dialect;
  std::vector<CellKind> kinds = {};  ///< what each column mostly holds, up to the last number
  bool rows_start_with_digits = false;

  explicit Grid(const Reading& reading);

  bool is_numeric(std::size_t column) const {
    return column < kinds.size() && kinds[column] == CellKind::number;
  }
  /// Whether the cells are a row of data, even a faulty one, and not a title, header or total.
  bool is_data(const Cells& cells) const;
  /// Whether every numeric column has a number.
  bool is_complete(const Cells& cells) const;
};

}  // namespace qcortex::host::tables
