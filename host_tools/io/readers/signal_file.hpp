#pragma once

#include <functional>
#include <memory>
#include <vector>

#include "host_tools/io/readers/signal_source.hpp"

namespace qcortex::host {

/// Reads the samples of one file, and refuses infinity and unwanted NaN.
class SignalReader {
 public:
  virtual ~SignalReader() = default;

  /// Fills up to `most` rows and says how many: fewer only at the end.
  virtual Eigen::Index read(double* into, Eigen::Index most) = 0;
  /// The next `most` rows, or all that remain, if the file holds them as plain float32.
  virtual std::optional<RowsView> borrow(Eigen::Index /*most*/) { return {}; }
  /// The same for float64.
  virtual std::optional<MatrixView> borrow_exact(Eigen::Index /*most*/) { return {}; }
  /// Goes to `row`, or to the end if that comes first, and says which row it reached.
  virtual std::uint64_t seek(std::uint64_t row) = 0;
};

/// A file of signals that is not held open.
struct SignalFile {
  SignalInfo info;
  std::function<std::unique_ptr<SignalReader>()> open;
  std::vector<std::string> left_out = {};  ///< what the user should know if the file is used
  std::string companion = {};              ///< another file that is read with it
};

/// The files end to end or, if each has one channel, side by side. Named channels are
/// put in the order of the first file that names them.
std::unique_ptr<SignalSource> join_signals(std::vector<SignalFile> files);

/// One file whose channels are the one-channel `files`.
SignalFile side_by_side(std::vector<SignalFile> files);

}  // namespace qcortex::host
