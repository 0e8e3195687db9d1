#pragma once

#include <array>
#include <cstdint>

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

  void clear();
  /// A still window has no update, and the penalty no tangent.
  bool reached(Stage stage) const { return at(stage).reached; }
  /// Patches x neurons for responses and drives, else neurons x inputs.
  const Integers& raw(Stage stage) const { return at(stage).raw; }
  int fraction(Stage stage) const { return at(stage).fraction; }
  /// What the integers stand for.
  Matrix values(Stage stage) const;

 private:
  struct Entry {
    Integers raw;
    int fraction = 0;
    bool reached = false;
  };

  const Entry& at(Stage stage) const { return entries_[static_cast<std::size_t>(stage)]; }

  std::array<Entry, stage_count> entries_;
};

}  // namespace qcortex::host
