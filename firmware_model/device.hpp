#pragma once

#include <boost/circular_buffer.hpp>
#include <cstddef>
#include <cstdint>
#include <span>

#include "qcortex/learner.hpp"

namespace qcortex::firmware {

/// Gives boost::circular_buffer the caller's memory in place of the heap.
template <class Value>
struct LentMemory {
  using value_type = Value;

  Value* allocate(std::size_t /*count*/) { return memory; }
  void deallocate(Value* /*values*/, std::size_t /*count*/) {}

  Value* memory;
};

/// What the device counts besides the learner's Counters.
struct DeviceCounters {
  std::uint64_t saturated_inputs;
  std::uint64_t stalls;      ///< times that a full FIFO held the sender back
  std::uint32_t high_water;  ///< the most patches that ever waited
};

/// The loop around the core: patches wait in a FIFO until the learner takes them.
/// The FIFO holds their addresses, as a DMA ring does, so nothing is copied.
class Device {
 public:
  /// `fifo` is the FIFO's memory, and sets its capacity.
  Device(Learner& learner, std::span<Patch> fifo);

  /// Queues an admitted patch, which must stay in place until it is learned. `saturated` is what
  /// `admit` returned. False is back-pressure: the FIFO is full, so `learn` and offer it again.
  bool offer(Patch patch, int saturated) {
    if (fifo_.full()) {
      ++counters_.stalls;
      return false;
    }
    fifo_.push_back(patch);
    counters_.saturated_inputs += saturated;
    return true;
  }

  /// Learns from all that waits.
  void learn();

  /// The two halves of `learn`, for a caller that keeps time. The first learns from the oldest
  /// patches, at most `most`, and returns how many. They keep their places until released.
  std::size_t learn_oldest(std::size_t most);
  void release(std::size_t count);

  bool empty() const { return fifo_.empty(); }

  const DeviceCounters& counters() const { return counters_; }

 private:
  Learner& learner_;
  boost::circular_buffer<Patch, LentMemory<Patch>> fifo_;
  DeviceCounters counters_{};
};

}  // namespace qcortex::firmware
