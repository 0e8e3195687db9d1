#pragma once

#include <cstdint>
#include <optional>
#include <string>
#include <vector>

#include "host_tools/support/matrix.hpp"

namespace qcortex::host {

using MatrixView = Eigen::Map<const Matrix>;

struct SignalInfo {
  std::string name;  ///< of the first file
  int columns = 0;
  std::optional<std::uint64_t> rows = {};      ///< unknown for a text table
  std::optional<double> sample_rate = {};      ///< in Hz
  std::vector<std::string> column_names = {};  ///< empty, or one for each column
};

/// Samples, one to a row, from one or more files end to end. Every value is finite: NaN and
/// infinity are refused, naming file and row. Memory does not grow with the files.
class SignalSource {
 public:
  virtual ~SignalSource() = default;

  virtual const SignalInfo& info() const = 0;

  /// The next `most` rows: fewer only at the end, and none after it, whatever the files' formats.
  /// The view lasts until the next call. From a plain float32 .npy file nothing is copied.
  virtual RowsView next(Eigen::Index most) = 0;
  /// The same in double precision, for raw data whose mean is yet to be removed.
  virtual MatrixView next_exact(Eigen::Index most) = 0;

  /// Goes to `row`, counted from 0. That is cheap, except far into a text table.
  virtual void seek(std::uint64_t row) = 0;
};

}  // namespace qcortex::host
