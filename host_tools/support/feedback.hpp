#pragma once

#include <chrono>
#include <cstdint>
#include <functional>
#include <string>
#include <string_view>

namespace qcortex::host {

struct ProgressReport {
  std::string_view task;
  std::uint64_t done;
  std::uint64_t total;  ///< 0 if the end is unknown
  double seconds;       ///< since the task began
  bool ended;           ///< the last report of this task
};

/// How the library speaks to its caller. Any may be empty, and any may be called from a worker.
/// Notes and errors name a setting in backticks, such as `skip_lines`.
struct Callbacks {
  std::function<void(std::string_view)> note = {};
  /// At most ten times a second. It may throw to abandon the work, unless the task has ended.
  std::function<void(const ProgressReport&)> progress = {};
  /// True ends learning, or the wait for a pipe, and keeps what was done.
  std::function<bool()> should_stop = {};
};

/// While it lives, work on this thread, and that of its `parallel_for`, reports to `callbacks`.
class CallbackScope {
 public:
  explicit CallbackScope(const Callbacks& callbacks);
  explicit CallbackScope(Callbacks&&) = delete;
  CallbackScope(const CallbackScope&) = delete;
  CallbackScope& operator=(const CallbackScope&) = delete;
  ~CallbackScope();

  static const Callbacks& current();

 private:
  const Callbacks* outer_;
};

/// Tells the user something.
void note(std::string_view message);

/// Whether the caller has asked to stop.
bool interrupted();

/// Reports on long work.
class Progress {
 public:
  /// A `total` of 0 means that the end is unknown.
  Progress(std::string task, std::uint64_t total);
  Progress(const Progress&) = delete;
  Progress& operator=(const Progress&) = delete;
  ~Progress();

  void show(std::uint64_t done);

 private:
  const Callbacks& callbacks_;
  std::string task_;
  ProgressReport report_;
  std::chrono::steady_clock::time_point start_ = std::chrono::steady_clock::now();
};

}  // namespace qcortex::host
