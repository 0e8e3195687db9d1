#pragma once

#include <functional>
#include <memory>
#include <string>

#include "host_tools/io/files/npy.hpp"
#include "host_tools/io/readers/signal_source.hpp"
#include "host_tools/support/error.hpp"

namespace qcortex::host {

/// Writes samples, one to a row, to a file that appears whole on `commit` or not at all.
/// Memory does not grow with the file.
class RowWriter {
 public:
  virtual ~RowWriter() = default;

  /// Appends any number of rows. Large blocks are faster.
  virtual void write(RowsView rows) = 0;
  /// The same from doubles, for formats that hold more than float32 does.
  virtual void write_exact(MatrixView rows);
  /// Lets others read the rows so far, if the format can. The file then stays, whatever follows.
  virtual void reveal() {}
  virtual void commit() = 0;
};

/// A writer that works from doubles, and so defines `write_exact` in place of `write`.
class ExactWriter : public RowWriter {
 public:
  void write(RowsView rows) final {
    const Matrix exact = rows.cast<double>();
    write_exact({exact.data(), exact.rows(), exact.cols()});
  }
  void write_exact(MatrixView rows) override = 0;
};

/// Chooses the format by extension, and refuses any other:
/// - .npy: float32.
/// - .csv, .tsv: the shortest text that reads back as the same float32, under any `column_names`.
/// - .wav: float32 at `sample_rate`, which is required. Values are neither scaled nor clipped, and
///   players take 1 as full scale.
/// `rows` may be unknown, and `name` is not used.
std::unique_ptr<RowWriter> open_row_writer(const std::string& path, const SignalInfo& layout);

/// A .npy file of float32. Only a pipe needs the first of `shape` to be right.
std::unique_ptr<RowWriter> open_array_writer(const std::string& path, Shape shape);

/// For every row of the recording that `info` describes, changed but with the same channels. They
/// are written in the order in which they were read. Besides the formats above, this writes .edf,
/// .bdf or .set if the recording is one such file, and copies all else from it.
std::unique_ptr<RowWriter> open_recording_writer(const std::string& path, SignalInfo info);

/// Writes to `file` what `change` makes of the rows.
std::unique_ptr<RowWriter> with_change(std::unique_ptr<RowWriter> file,
                                       std::function<Rows(RowsView)> change);

/// With more than one thread, has another write to `file` while the caller makes the next rows.
/// A failure then shows at a later `write`, or at `commit`.
std::unique_ptr<RowWriter> in_background(std::unique_ptr<RowWriter> file, int threads);

/// The program that read standard output has ended.
class ReaderGone : public Error {
 public:
  using Error::Error;
};

/// Whether `path` is "-", ends in .raw, .bin or .pcm, or has no extension.
bool takes_bare_rows(const std::string& path);

/// Writes values one after another with no header, as float32, int16 or int32. Integers are rounded
/// and saturated. "-" is standard output.
std::unique_ptr<RowWriter> open_bare_writer(const std::string& path, Element element);

/// Float32 WAV, or RF64 once it passes the 4 GiB that WAV can hold.
std::unique_ptr<RowWriter> open_wav_writer(const std::string& path, const SignalInfo& layout);

/// These two write the file of `origin` again, with new samples for its columns.
std::unique_ptr<RowWriter> open_edf_writer(const std::string& path, const Origin& origin);
std::unique_ptr<RowWriter> open_eeglab_writer(const std::string& path, const Origin& origin);

}  // namespace qcortex::host
