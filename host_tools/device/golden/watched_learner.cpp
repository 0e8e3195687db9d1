#include "host_tools/device/golden/watched_learner.hpp"

#include <algorithm>
#include <vector>

namespace qcortex::host {

WatchedLearner::WatchedLearner(const Settings& settings, Feed& feed, int kernel)
    : feed_(feed),
      patches_(settings.window, settings.inputs),
      samples_(settings.window, settings.inputs),
      stages_(settings),
      learner_(settings, {.kernel = kernel}, &stages_) {}

bool WatchedLearner::learn_window() {
  if (!read_window()) return false;
  to_samples({patches_.data(), static_cast<std::size_t>(patches_.size())}, samples_.data());
  inputs_ = samples_;
  std::vector<Patch> admitted;
  for (auto row : inputs_.rowwise()) {
    learner_->admit(row.data(), Use::learning);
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
