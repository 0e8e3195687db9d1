#pragma once

#include <vector>

#include "firmware_model/device.hpp"
#include "host_tools/model/host_learner.hpp"
#include "host_tools/support/large_buffer.hpp"

namespace qcortex::host {

/// The core behind the firmware's device loop. Rows are admitted once, however often they return.
class FixedTrainer final : public Trainer {
 public:
  /// `origin` is settings or a checkpoint, as for HostLearner.
  template <class Origin>
  FixedTrainer(const Origin& origin, const Machine& machine, std::uint64_t saturated_before)
      : learner_(origin, machine),
        fifo_(fifo_capacity(learner_->settings().window)),
        device_(*learner_, fifo_),
        kernel_(machine.kernel),
        saturated_before_(saturated_before) {}

  void load(RowsView rows) override;
  void present(std::span<const std::uint32_t> order) override;
  Model model() override;
  void report(nlohmann::ordered_json& figures) override;

 private:
  /// Whole windows, so that few are cut in two.
  static std::size_t fifo_capacity(std::uint32_t window) { return (4096 / window + 1) * window; }

  void drain();

  HostLearner learner_;
  std::vector<Patch> fifo_;
  firmware::Device device_;
  LargeBuffer<std::int16_t> patches_;
  std::vector<std::uint16_t> saturated_;  ///< for each of the patches
  bool any_saturated_ = false;
  int kernel_;
  std::uint64_t saturated_before_;
};

}  // namespace qcortex::host
