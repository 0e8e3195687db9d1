#pragma once

#include "host_tools/io/writers/row_writer.hpp"

namespace qcortex::host {

/// A writer that works from doubles, and so defines `write_exact` in place of `write`.
class ExactWriter : public RowWriter {
 public:
  void write(RowsView rows) final {
    const Matrix exact = rows.cast<double>();
    write_exact({exact.data(), exact.rows(), exact.cols()});
  }
  void write_exact(MatrixView rows) override = 0;
};

}  // namespace qcortex::host
