#pragma once

#include <cstdint>
#include <functional>
#include <span>
#include <string>
#include <string_view>
#include <vector>

namespace qcortex::host {

/// The memory of a span, a container or a whole matrix, for writing.
template <class Values>
std::string_view bytes_of(const Values& values) {
  return {reinterpret_cast<const char*>(values.data()), values.size() * sizeof *values.data()};
}

/// Goes on after short and interrupted writes. On failure, errno holds the cause.
bool write_all(int descriptor, std::string_view bytes);

/// Whether a commit waits for the disk, so that the file also survives a power cut.
enum class Sync : bool { no, yes };

/// A file that appears under its name whole, on `commit`, or not at all. A symbolic link is
/// followed. A device or FIFO, which cannot be replaced, is written directly.
class OutputFile {
 public:
  explicit OutputFile(std::string path);
  OutputFile(const OutputFile&) = delete;
  OutputFile& operator=(const OutputFile&) = delete;
  ~OutputFile();

  const std::string& path() const { return path_; }
  /// For a library that writes by itself. It stays open.
  int descriptor() const { return descriptor_; }
  /// Unbuffered: pass large pieces.
  void write(std::string_view bytes);
  /// Replaces the first bytes, once a header's contents are known. Fails on a pipe.
  void rewrite_start(std::string_view bytes);
  /// Gives the file its name now, for readers that follow it. From then on it is written directly.
  void reveal();
  void commit(Sync sync = Sync::no);

 private:
  void check(bool succeeded) const;
  /// Gives the new file a hidden name, unless it has one.
  void ensure_name();
  /// Calls `make` to give the new file a hidden name beside the target.
  void name_temporary(const std::function<bool(const char*)>& make);

  std::string path_;
  std::string target_;     ///< the file to replace; empty when writing directly
  std::string temporary_;  ///< empty while the new file has no name
  int descriptor_ = -1;
};

void write_file(const std::string& path, std::string_view bytes, Sync sync = Sync::no);

/// Refuses a name that cannot be written. See also `check_output`.
void check_writable(const std::string& path);

/// Whether an OutputFile made this file. A file system without extended attributes forgets that.
bool was_written_here(const std::string& path);

/// For a signal handler that then ends the process. No output can be made afterwards.
void remove_temporary_files();

/// Whether two outputs, which need not exist yet, would be one file.
bool same_place(const std::string& first, const std::string& second);

/// Makes the folder `path` and its parents, unless they exist.
void make_output_folder(const std::string& path);

}  // namespace qcortex::host
