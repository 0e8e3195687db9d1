#pragma once

#include <cstddef>
#include <cstdint>
#include <span>

#include "qcortex/learner.hpp"
#include "qcortex/observer.hpp"

namespace qcortex {

/// Threads that the caller lends to a learner, which gives each a share of the neurons.
class Executor {
 public:
  virtual int shares() const = 0;
  /// Calls `task(context, share)` once for each share, and returns when all are done.
  virtual void run(void (*task)(void*, int), void* context) = 0;

 protected:
  ~Executor() = default;
};

/// The one rule, compiled for one policy of formats and one instruction set.
struct Engine {
  const char* kernel;
  /// Whether `settings` are sound and within this engine's policy.
  bool (*suits)(const Settings& settings);
  /// The bytes that `create` needs, at any alignment. `settings` must suit.
  std::size_t (*memory)(const Settings& settings, int shares);
  /// Null if the settings do not suit or the memory is too small. The weights start at zero:
  /// call `randomise` or `set_weights`, or load a checkpoint. `executor` and `observer` may be
  /// null, and only the general engine calls an observer.
  Learner* (*create)(const Settings& settings, std::span<std::byte> memory, Executor* executor,
                     Observer* observer);
};

/// The instruction sets that this build and this processor can run, fastest first. All give the
/// same bits. Below, `kernel` is an index into them.
int kernel_count();
const char* kernel_name(int kernel);

/// Firmware that names one of these three links only that one.
/// The presets run the pointwise objectives under the constraint.
Engine q16_engine(int kernel = 0);
Engine q8_engine(int kernel = 0);
/// Runs any settings, with the presets' bits where they overlap.
Engine general_engine(int kernel = 0);

/// The fastest of the three that suits `settings`.
Engine engine_for(const Settings& settings, int kernel = 0);

}  // namespace qcortex
