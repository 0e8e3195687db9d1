#include "host_tools/model/fixed_trainer.hpp"

#include <algorithm>
#include <functional>
#include <nlohmann/json.hpp>

namespace qcortex::host {

void FixedTrainer::load(RowsView rows) {
  saturated_.resize(rows.rows());
  learner_.admit(rows, Use::learning, patches_.reserve(rows.size()), saturated_.data());
  any_saturated_ = std::ranges::any_of(saturated_, std::identity{});
}

void FixedTrainer::present(std::span<const std::uint32_t> order) {
  const std::size_t inputs = learner_->settings().inputs;
  const std::int16_t* patches = patches_.data();
  for (auto row = order.begin(); row != order.end(); drain()) {
    while (row != order.end() &&
           device_.offer(patches + *row * inputs, any_saturated_ ? saturated_[*row] : 0)) {
      ++row;
    }
  }
}

void FixedTrainer::drain() {
  device_.learn();
  // Other threads have read the FIFO. One wide write takes it back faster than each offer would.
  if (learner_.threads() > 1) std::fill(fifo_.begin(), fifo_.end(), nullptr);
}

Model FixedTrainer::model() {
  Model model = learner_.model();
  model.saturated_inputs = saturated_before_ + device_.counters().saturated_inputs;
  return model;
}

void FixedTrainer::report(nlohmann::ordered_json& figures) {
  figures["kernel"] = kernel_name(kernel_);
  figures["fifo_stalls"] = device_.counters().stalls;
  figures["fifo_high_water"] = device_.counters().high_water;
}

}  // namespace qcortex::host
