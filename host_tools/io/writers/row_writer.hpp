#pragma once

#include <memory>
#include <string>

#include "host_tools/io/readers/signal_source.hpp"

namespace qcortex::host {

/// Writes samples, one to a row, to a file that appears whole on `commit` or not at all.
/// Memory does not grow with the file.
class RowWriter {
 public:
  virtual ~RowWriter() = default;

  /// Appends any number of rows. Large blocks are faster.
  virtual void write(RowsView rows) = 0;
  /// The same from doubles, for formats that hold more than float32 does.
  virtual void write_exact(MatrixView rows) { write(view(Rows(rows.cast<float>()))); }
  /// Lets others read the rows so far, if the format can. The file then stays, whatever follows.
  virtual void reveal() {}
  virtual void commit() = 0;
};

/// Chooses the format by extension, and refuses any other:
/// - .npy: float32.
/// - .csv, .tsv: the shortest text that reads back as the same float32, under any `column_names`.
/// - .wav: float32 at `sample_rate`, which is required. Values are neither scaled nor clipped, and
///   players take 1 as full scale.
/// `rows` may be unknown, and `name` is not used.
std::unique_ptr<RowWriter> open_row_writer(const std::string& path, const SignalInfo& layout);

/// For every row of the recording that `info` describes, changed but with the same channels. They
/// are written in the order in which they were read. Besides the formats above, this writes .edf,
/// .bdf or .set if the recording is one such file, and copies all else from it.
std::unique_ptr<RowWriter> open_recording_writer(const std::string& path, SignalInfo info);

}  // namespace qcortex::host
