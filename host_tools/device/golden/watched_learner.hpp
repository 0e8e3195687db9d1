#pragma once

#include <cstdint>
#include <span>

#include "host_tools/device/golden/stage_record.hpp"
#include "host_tools/io/feeds/feed.hpp"
#include "host_tools/model/host_learner.hpp"

namespace qcortex::host {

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

}  // namespace qcortex::host
