#pragma once

#include <sys/types.h>

#include <cstdio>
#include <memory>
#include <string>
#include <vector>

namespace qcortex::host {

/// A program found on the PATH and run without a shell, whose output is read through a pipe.
class ChildProcess {
 public:
  /// Throws std::system_error if the program cannot be started.
  explicit ChildProcess(std::vector<std::string> words);
  ChildProcess(const ChildProcess&) = delete;
  ChildProcess& operator=(const ChildProcess&) = delete;
  /// Ends the program if it still runs.
  ~ChildProcess();

  std::FILE* output() const { return output_.get(); }
  /// Waits for the end, and says whether the program succeeded.
  bool finish();
  /// The first line that it wrote to stderr.
  std::string complaint() const;

 private:
  struct Close {
    void operator()(std::FILE* file) const { std::fclose(file); }
  };

  std::unique_ptr<std::FILE, Close> output_;
  std::unique_ptr<std::FILE, Close> errors_;
  pid_t id_ = 0;
  int status_ = 0;
};

}  // namespace qcortex::host
