#pragma once

#include <algorithm>
#include <array>
#include <cstdint>
#include <vector>

#include "host_tools/support/matrix.hpp"
#include "qcortex/observer.hpp"
#include "qcortex/settings.hpp"

namespace qcortex::host {

using Integers = Eigen::Matrix<std::int32_t, Eigen::Dynamic, Eigen::Dynamic, Eigen::RowMajor>;

inline constexpr std::size_t stage_count = static_cast<std::size_t>(Stage::carry) + 1;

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

}  // namespace qcortex::host
