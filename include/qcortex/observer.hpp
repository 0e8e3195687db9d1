#pragma once

#include <cstdint>

namespace qcortex {

/// The stages of the rule, in order.
enum class Stage : std::uint8_t {
  response,  ///< one value per patch
  drive,     ///< one value per patch
  trace,     ///< at the end of the window; from here on, one value per input
  tangent,   ///< the trace less its radial part, as played back (constraint only)
  gradient,  ///< after playback; under the penalty, times length / (4 lambda)
  step,
  moved,    ///< the weights after RPROP
  settled,  ///< the weights at the end of the update
  carry,    ///< the trace with which the next window starts
  // Within those, any number of times:
  overlap,  ///< in each playback, one value per neuron heard
  settling  ///< the weights after each round of settling
};

/// Rare turns of an update.
enum class Event : std::uint8_t { halved, crowded };

/// Watches the integers of each stage. With an executor, calls for different neurons may overlap.
class Observer {
 public:
  /// `raw[i]` belongs to patch or input `first + i`, and stands for raw[i] / 2^fraction.
  /// Patches count from the start of the window.
  virtual void see(Stage stage, int neuron, int first, const std::int32_t* raw, int count,
                   int fraction) = 0;
  virtual void note(Event /*event*/) {}

 protected:
  ~Observer() = default;
};

}  // namespace qcortex
