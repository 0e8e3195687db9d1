#pragma once

#include <memory>
#include <nlohmann/json_fwd.hpp>
#include <string>
#include <vector>

#include "host_tools/device/board/board_settings.hpp"
#include "host_tools/device/board/host_link.hpp"
#include "qcortex/live.hpp"

namespace qcortex::host {

/// A tracker in the firmware at the other end of a line. What is asked of it is fetched from there.
class BoardTracker final : public Tracker {
 public:
  /// Goes on from `checkpoint`.
  BoardTracker(std::unique_ptr<Connection> connection, const BoardSettings& settings,
               const std::string& checkpoint);

  LiveSettings settings() const override { return copy_->settings(); }
  void present(const std::int32_t* samples, std::size_t count) override;
  const qcortex_live_filters& filters() const override;
  qcortex_live_report report() const override { return fetched().report(); }
  qcortex_channel_state channel(int index) const override { return fetched().channel(index); }
  /// Refused: a board takes its start as a checkpoint.
  void adopt(const LiveStart& start) override;
  /// Only saves.
  bool transfer(Archive& archive) override { return fetched().transfer(archive); }

  /// Adds what the board measured to a command's summary.
  void describe(nlohmann::ordered_json& figures) const;

 private:
  /// A qcortex_matrix as it came over the line.
  struct Received {
    qcortex_matrix read(HostLink& link, int rows, int columns);

    std::vector<std::int32_t> entries;
    std::vector<std::int64_t> offsets;
    std::vector<std::uint8_t> shifts;
  };

  Tracker& fetched() const;

  bool emulated_;
  std::uint64_t heard_;
  mutable HostLink link_;
  mutable std::shared_ptr<Tracker> copy_;  ///< as of the last fetch
  mutable firmware::TrackingReport measured_{};
  mutable Received received_[2];
  mutable qcortex_live_filters filters_{};
  mutable bool copy_is_stale_ = true;
  mutable bool filters_are_stale_ = true;
};

}  // namespace qcortex::host
