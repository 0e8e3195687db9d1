#include "host_tools/device/golden/watched_learner.hpp"

#include <algorithm>
#include <cmath>
#include <vector>

#include "host_tools/io/files/output_file.hpp"
#include "host_tools/model/state_bytes.hpp"
#include "qcortex/crc.hpp"

namespace qcortex::host {
namespace {

Settings settings_of(std::string_view checkpoint) {
  MemoryReader reader(checkpoint.data(), checkpoint.size());
  return read_settings(reader);
}

std::size_t settings_size(std::string_view checkpoint) {
  StringWriter head;
  save_settings(settings_of(checkpoint), head);
  return head.bytes.size();
}

}  // namespace

StageRecord::StageRecord(const Settings& settings) {
  for (std::size_t stage = 0; stage < stage_count; ++stage) {
    entries_[stage].raw = is_per_patch(static_cast<Stage>(stage))
                              ? Integers(settings.window, settings.neurons)
                              : Integers(settings.neurons, settings.inputs);
  }
}

void StageRecord::see(Stage stage, int neuron, int first, const std::int32_t* raw, int count,
                      int fraction) {
  const Eigen::Map<const Eigen::VectorXi> seen(raw, count);
  if (stage > Stage::carry) {
    const Integers& synapses = at(Stage::trace).raw;
    const bool overlap = stage == Stage::overlap;
    std::vector<Integers>& rounds = overlap ? overlaps_ : settling_;
    if (neuron == 0 && first == 0) {
      rounds.emplace_back(synapses.rows(), overlap ? synapses.rows() : synapses.cols());
    }
    rounds.back().row(neuron).segment(first, count) = seen;
    return;
  }
  Entry& entry = entries_[static_cast<std::size_t>(stage)];
  if (is_per_patch(stage)) {
    entry.raw.col(neuron).segment(first, count) = seen;
  } else {
    entry.raw.row(neuron).segment(first, count) = seen;
  }
  entry.fraction = fraction;
  entry.reached = true;
}

void StageRecord::clear() {
  for (Entry& entry : entries_) entry.reached = false;
  overlaps_.clear();
  settling_.clear();
  events_.clear();
}

Matrix StageRecord::values(Stage stage) const {
  return raw(stage).cast<double>() * std::ldexp(1.0, -fraction(stage));
}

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

std::string_view state_section(std::string_view checkpoint) {
  checkpoint.remove_prefix(settings_size(checkpoint));
  checkpoint.remove_suffix(sizeof(std::uint32_t));
  return checkpoint;
}

std::string with_state_section(std::string_view checkpoint, std::string_view state) {
  const std::uint32_t crc = crc32(state.data(), state.size());
  std::string whole(checkpoint.substr(0, settings_size(checkpoint)));
  return whole.append(state).append(bytes_of(std::span(&crc, 1)));
}

}  // namespace qcortex::host
