#include "host_tools/device/golden/watched_learner.hpp"

#include <algorithm>
#include <vector>

#include "host_tools/model/state_bytes.hpp"

namespace qcortex::host {
namespace {

Settings settings_of(std::string_view checkpoint) {
  MemoryReader reader(checkpoint.data(), checkpoint.size());
  return read_settings(reader);
}

}  // namespace

WatchedLearner::WatchedLearner(const Settings& settings, Feed& feed, int kernel)
    : feed_(feed), stages_(settings), learner_(settings, {.kernel = kernel}, &stages_) {}

WatchedLearner::WatchedLearner(std::string_view checkpoint, Feed& feed, int kernel)
    : feed_(feed),
      stages_(settings_of(checkpoint)),
      learner_(checkpoint, {.kernel = kernel}, &stages_) {}

bool WatchedLearner::learn_window() {
  const Settings& settings = learner_->settings();
  const std::uint32_t position = learner_->counters().patches % settings.window;
  patches_.resize(settings.window - position, settings.inputs);
  samples_.resizeLike(patches_);
  if (!read_window()) return false;
  to_samples({patches_.data(), static_cast<std::size_t>(patches_.size())}, samples_.data());
  inputs_ = samples_;
  saturated_inputs_ = 0;
  std::vector<Patch> admitted;
  for (auto row : inputs_.rowwise()) {
    saturated_inputs_ += learner_->admit(row.data(), Use::learning);
    admitted.push_back(row.data());
  }
  stages_.clear();
  learner_->present(admitted);
  return true;
}

bool WatchedLearner::read_window() {
  for (auto patch : patches_.rowwise()) {
    if (waiting_.empty()) {
      const Pass pass = feed_.next();
      if (pass.order.empty()) return false;
      pass_rows_ = pass.rows.data();
      waiting_ = pass.order;
    }
    std::copy_n(pass_rows_ + waiting_.front() * patch.size(), patch.size(), patch.data());
    waiting_ = waiting_.subspan(1);
  }
  return true;
}

}  // namespace qcortex::host
