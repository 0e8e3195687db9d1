#pragma once

#include <cstddef>
#include <cstdint>
#include <memory>
#include <span>
#include <string>
#include <string_view>

#include "host_tools/model/samples.hpp"
#include "host_tools/model/trainer.hpp"
#include "qcortex/engine.hpp"

namespace qcortex::host {

/// A learner of the core, with its memory and threads. With an observer, the general engine runs.
class HostLearner {
 public:
  /// From seeded random weights.
  explicit HostLearner(const Settings& settings, const Machine& machine = {},
                       Observer* observer = nullptr);
  /// From neurons x inputs raw `weights`.
  HostLearner(const Settings& settings, const std::int16_t* weights, const Machine& machine);
  /// From a checkpoint. Refuses a damaged one.
  explicit HostLearner(std::string_view checkpoint, const Machine& machine = {},
                       Observer* observer = nullptr);
  ~HostLearner();

  Learner* operator->() const { return learner_; }
  Learner& operator*() const { return *learner_; }

  /// Turns white `rows` into as many patches, end to end, on the learner's threads. `saturated`
  /// gets each row's count of values that did not fit.
  void admit(RowsView rows, Use use, std::int16_t* patches, std::uint16_t* saturated) const;

  int threads() const;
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
