#pragma once

#include <chrono>
#include <cstdint>
#include <string>
#include <string_view>

namespace qcortex::host {

/// `text` with control characters spelled out, so that a file name cannot steer the terminal.
std::string printable(std::string_view text);

/// `word` as one argument of a shell command that the user may paste.
std::string shell_quoted(std::string_view word);

/// Tells the user something on stderr.
void note(std::string_view message);

/// Shows long work on stderr: a bar on a terminal, an occasional line elsewhere.
class Progress {
 public:
  /// A `total` of 0 means that the end is unknown.
  Progress(std::string label, std::uint64_t total);
  Progress(const Progress&) = delete;
  Progress& operator=(const Progress&) = delete;
  ~Progress();

  void show(std::uint64_t done);

 private:
  std::string label_;
  std::uint64_t total_;
  bool terminal_;
  bool drawn_ = false;
  std::chrono::steady_clock::time_point next_;
};

}  // namespace qcortex::host
