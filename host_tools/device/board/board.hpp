#pragma once

#include <cstdint>
#include <memory>
#include <nlohmann/json_fwd.hpp>
#include <optional>
#include <string>

#include "firmware_model/protocol/messages.hpp"
#include "host_tools/device/board/host_link.hpp"
#include "host_tools/device/export/integer_model.hpp"
#include "host_tools/model/trainer.hpp"
#include "qcortex/live.hpp"

namespace qcortex::host {

/// What a run asks of the device.
struct BoardSettings {
  bool emulated = false;
  double timeout = 0;                       ///< seconds
  double sensor_rate = 0;                   ///< patches a second; 0 for a sender that can wait
  std::optional<double> device_speed = {};  ///< multiply-accumulates a second
  double raw_scale = 0;  ///< counts per unit of raw data; 0 to send white patches
  bool from_flash = false;
  firmware::Setup setup{};  ///< less what depends on the device and the model
};

/// A trainer that goes on from `start` in the device at the end of `connection`.
std::unique_ptr<Trainer> make_board_trainer(std::unique_ptr<Connection> connection,
                                            const BoardSettings& settings, const Model& start);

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
  qcortex_matrix receive(IntegerMatrix& room, int rows, int columns) const;
  Tracker& fetched() const;

  bool emulated_;
  std::uint64_t heard_;
  mutable HostLink link_;
  mutable std::shared_ptr<Tracker> copy_;  ///< as of the last fetch
  mutable firmware::TrackingReport measured_{};
  mutable IntegerMatrix received_[2];
  mutable qcortex_live_filters filters_{};
  mutable bool copy_is_stale_ = true;
  mutable bool filters_are_stale_ = true;
};

}  // namespace qcortex::host
