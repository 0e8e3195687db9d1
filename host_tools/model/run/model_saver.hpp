#pragma once

#include <chrono>
#include <cstdint>
#include <optional>
#include <string>
#include "host_tools/model/model.hpp"

namespace qcortex::host {

enum class Ending : std::uint8_t {
  goal,           ///< it learned as much as was asked
  end_of_stream,  ///< a pipe ended cleanly
  broken_off      ///< it was interrupted, or its stream was cut short
};

/// Writes a run's model, now and then on the way and at the end, and loses no other in doing so.
/// Unfinished work goes beside a finished model, to NAME.unfinished.npz. Any other run's model that
/// it replaces stays in NAME.npz.earlier until this run ends well.
class ModelSaver {
 public:
  /// `resumed_from` is empty for a new run.
  ModelSaver(std::string path, const std::string& resumed_from, double seconds_apart);

  bool checkpoint_due() const { return Clock::now() >= next_; }
  bool has_checkpoint() const { return !written_.empty(); }
  void checkpoint(const Model& model);
  void finish(const Model& model, Ending ending = Ending::goal);

  /// The file that was written last.
  const std::string& written() const { return written_; }
  /// Whether the run has left a second file, and where things are.
  bool has_two_files() const { return written_ != path_ || !earlier_.empty(); }
  std::string whereabouts() const;

 private:
  using Clock = std::chrono::steady_clock;

  /// Of the file that was there before this run.
  bool was_finished();
  void keep_earlier();
  void replace(const Model& model, Sync sync);

  std::string path_;
  bool existed_;
  bool in_place_;
  std::optional<bool> was_finished_;
  bool replaced_ = false;
  std::string written_;
  std::string earlier_;  ///< each of these two is empty unless this run has made it
  std::string unfinished_;
  Clock::duration interval_;
  Clock::time_point next_;
};

}  // namespace qcortex::host
