#pragma once

#include <cstdio>
#include <memory>
#include <string>
#include <vector>

namespace qcortex::host {

/// A program found on the PATH and run without a shell. It does not get Ctrl-C, which must leave
/// its parent time to save.
class ChildProcess {
 public:
  /// With a `line`, that descriptor is the program's input and output, and the program cannot
  /// outlive this thread. Without, read its `output`. Throws std::system_error if it cannot start.
  explicit ChildProcess(const std::vector<std::string>& words, int line = -1);
  ChildProcess(const ChildProcess&) = delete;
  ChildProcess& operator=(const ChildProcess&) = delete;
  /// Ends the program if it still runs.
  ~ChildProcess();

  std::FILE* output() const { return output_.get(); }
  /// Waits for the end, and says whether the program succeeded. What is left of its output is lost.
  bool finish();
  /// The start of what it wrote to stderr.
  std::string complaint() const;

 private:
  struct Close {
    void operator()(std::FILE* file) const { std::fclose(file); }
  };
  struct Child;

  std::unique_ptr<std::FILE, Close> output_;
  std::unique_ptr<std::FILE, Close> errors_;
  std::unique_ptr<Child> child_;
};

}  // namespace qcortex::host
