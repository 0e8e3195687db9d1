#pragma once

#include <array>
#include <cstdint>
#include <optional>
#include <string>
#include <vector>

#include "host_tools/numerics/linalg/rows.hpp"

namespace qcortex::host {

/// Consecutive rows, counted from 0.
struct Stretch {
  std::uint64_t first = 0;
  std::uint64_t count = 0;
};
using Stretches = std::vector<Stretch>;

/// An electrode's direction from the centre of the head: x to the right ear, y to the nose, z up.
using Position = std::array<double, 3>;

/// Where columns come from, so that they can be written back.
struct Origin {
  std::string path = {};                  ///< empty unless all come from one EDF, BDF or .set file
  std::vector<std::size_t> columns = {};  ///< each one's place in that file
  std::vector<std::size_t> order = {};    ///< each one's place before `pick_columns`; empty without
};

/// Each list of columns is empty, or has an item for each.
struct SignalInfo {
  std::string name;  ///< of the first file
  int columns = 0;
  std::optional<std::uint64_t> rows = {};  ///< unknown for a text table
  std::optional<double> sample_rate = {};  ///< in Hz
  std::vector<std::string> column_names = {};
  std::vector<std::string> units = {};
  std::vector<std::optional<Position>> positions = {};
  std::optional<double> implied_rate = {};  ///< by a table's time column, whose unit may be a guess
  Stretches bad = {};                       ///< rows that the file marks so; sorted and apart
  std::vector<std::uint64_t> breaks = {};   ///< rows before which time jumps; sorted
  bool eeg = false;                         ///< from EDF, BDF or EEGLAB files
  bool by_channel = false;                  ///< stored channel after channel, so slow to shuffle
  Origin origin = {};
};

/// Makes `info` describe only `columns`, in that order.
void pick_columns(SignalInfo& info, const std::vector<std::size_t>& columns);

/// Samples, one to a row, from one or more files end to end. Infinity is refused, naming file and
/// row, and so is NaN unless the files were opened with `gaps`. Memory does not grow with the
/// files.
class SignalSource {
 public:
  virtual ~SignalSource() = default;

  virtual const SignalInfo& info() const = 0;

  /// The next `most` rows: fewer only at the end, and none after it, whatever the files' formats.
  /// The view lasts until the next call. From a plain .npy file or a matrix, nothing is copied.
  virtual RowsView next(Eigen::Index most) = 0;
  /// The same in double precision, for raw data whose mean is yet to be removed.
  virtual MatrixView next_exact(Eigen::Index most) = 0;

  /// Whether `next` loses nothing.
  virtual bool holds_floats() const { return false; }
  /// Whichever of the two is quicker and loses nothing.
  AnyRows next_stored(Eigen::Index most) {
    return holds_floats() ? AnyRows(next(most)) : AnyRows(next_exact(most));
  }

  /// Goes to `row`, counted from 0. That is cheap, except far into a text table.
  virtual void seek(std::uint64_t row) = 0;
};

}  // namespace qcortex::host
