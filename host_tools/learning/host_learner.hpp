#pragma once

#include <cstddef>
#include <cstdint>
#include <memory>
#include <span>
#include <string>
#include <string_view>

#include "host_tools/learning/trainer.hpp"
#include "qcortex/engine.hpp"

namespace qcortex::host {

/// Rounds white values to SampleFormat, ready for `Learner::admit`. Large ones saturate.
void to_samples(std::span<const float> values, std::int16_t* samples);

/// A learner of the core, with its memory and threads. With an observer, the general engine runs.
class HostLearner {
 public:
  /// From seeded random weights.
  explicit HostLearner(const Settings& settings, const Machine& machine = {},
                       Observer* observer = nullptr);
  /// From a checkpoint. Refuses a damaged one.
  explicit HostLearner(std::string_view checkpoint, const Machine& machine = {},
                       Observer* observer = nullptr);
  ~HostLearner();

  Learner* operator->() const { return learner_; }
  Learner& operator*() const { return *learner_; }

  std::string checkpoint() const;
  /// The present state, with no whitening and no count of saturated inputs.
  Model model() const;

 private:
  void create(const Settings& settings, const Machine& machine, Observer* observer);

  struct Resources;
  std::unique_ptr<Resources> resources_;
  Learner* learner_ = nullptr;
};

}  // namespace qcortex::host
