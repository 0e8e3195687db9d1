#pragma once

#include <algorithm>
#include <array>
#include <cstdint>
#include <span>
#include <string>
#include <string_view>
#include <vector>

#include "host_tools/io/feeds/feed.hpp"
#include "host_tools/model/host_learner.hpp"
#include "host_tools/support/matrix.hpp"
#include "qcortex/observer.hpp"
#include "qcortex/settings.hpp"

namespace qcortex::host {

using Integers = Eigen::Matrix<std::int32_t, Eigen::Dynamic, Eigen::Dynamic, Eigen::RowMajor>;

inline constexpr std::size_t stage_count = static_cast<std::size_t>(Stage::carry) + 1;

inline bool is_per_patch(Stage stage) { return stage < Stage::trace; }

/// Keeps the integers of each stage of one window.
class StageRecord final : public Observer {
 public:
  explicit StageRecord(const Settings& settings);

  void see(Stage stage, int neuron, int first, const std::int32_t* raw, int count,
           int fraction) override;
  void note(Event event) override { events_.push_back(event); }

  void clear();
  /// A still window has no update, and the penalty no tangent.
  bool reached(Stage stage) const { return at(stage).reached; }
  /// Patches x neurons for responses and drives, else neurons x inputs.
  const Integers& raw(Stage stage) const { return at(stage).raw; }
  int fraction(Stage stage) const { return at(stage).fraction; }
  /// What the integers stand for.
  Matrix values(Stage stage) const;

  /// Neurons x the neurons that they heard, for each playback.
  const std::vector<Integers>& overlaps() const { return overlaps_; }
  /// The weights after each pass.
  const std::vector<Integers>& settling() const { return settling_; }
  std::uint64_t count(Event event) const { return std::ranges::count(events_, event); }

 private:
  struct Entry {
    Integers raw;
    int fraction = 0;
    bool reached = false;
  };

  const Entry& at(Stage stage) const { return entries_[static_cast<std::size_t>(stage)]; }

  std::array<Entry, stage_count> entries_;
  std::vector<Integers> overlaps_;
  std::vector<Integers> settling_;
  std::vector<Event> events_;
};

using Shorts = Eigen::Matrix<std::int16_t, Eigen::Dynamic, Eigen::Dynamic, Eigen::RowMajor>;

/// The core, run a window at a time with everything that it computes laid open.
class WatchedLearner {
 public:
  WatchedLearner(const Settings& settings, Feed& feed, int kernel);
  WatchedLearner(std::string_view checkpoint, Feed& feed, int kernel);

  /// Learns up to the end of a window. False if the stream ends first.
  bool learn_window();

  const HostLearner& learner() const { return learner_; }

  // Of the last window, a patch to a row.
  const Rows& patches() const { return patches_; }
  const Shorts& samples() const { return samples_; }
  const Shorts& inputs() const { return inputs_; }
  const StageRecord& stages() const { return stages_; }
  int saturated_inputs() const { return saturated_inputs_; }

 private:
  bool read_window();

  Feed& feed_;
  const float* pass_rows_ = nullptr;
  std::span<const std::uint32_t> waiting_;
  Rows patches_;
  Shorts samples_;
  Shorts inputs_;
  int saturated_inputs_ = 0;
  StageRecord stages_;
  HostLearner learner_;
};

/// What hardware holds of a checkpoint: the bytes between its settings and its last CRC.
std::string_view state_section(std::string_view checkpoint);

/// `checkpoint` with another `state`.
std::string with_state_section(std::string_view checkpoint, std::string_view state);

}  // namespace qcortex::host
