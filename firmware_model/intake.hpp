#pragma once

#include <cstddef>
#include <cstdint>
#include <span>

#include "firmware_model/device.hpp"
#include "firmware_model/port.hpp"
#include "firmware_model/protocol/messages.hpp"

namespace qcortex::firmware {

/// Takes patches into the FIFO, and decides when the learner runs.
///
/// For a sender that can wait, that is whenever the FIFO is full. A sensor is modelled in
/// simulated time, so the speed of the line does not matter: a patch arrives each period, and an
/// idle learner takes what waits, up to half the FIFO, and holds it for as long as the work took.
class Intake {
 public:
  /// `samples` has room for one patch more than `fifo`: the one that is arriving.
  Intake(Port& port, Learner& learner, const Setup& setup, std::span<Patch> fifo,
         std::int16_t* samples);

  /// Where the next patch goes, in SampleFormat.
  std::int16_t* vacancy() const { return samples_ + next_ * learner_.settings().inputs; }
  /// Does some of that patch's work. It costs time only if the FIFO keeps one patch more.
  template <class Task>
  void prepare(Task task) {
    preparation_ += timed(task);
  }
  /// That patch has come.
  void arrive();

  /// Does `task`, which is not the core's work, on the learner's time.
  template <class Task>
  void interrupt(Task task) {
    owe(timed(task), 0);
  }

  /// Learns from all that waits, while the sensor pauses.
  void drain();

  /// With the figures that the intake knows.
  Report report() const;

 private:
  template <class Task>
  std::uint64_t timed(Task task) {
    port_.start_stopwatch();
    task();
    return port_.stop_stopwatch();
  }

  void owe(std::uint64_t ticks, std::uint64_t multiply_accumulates);
  /// Lets the learner work for `time`.
  void pass(std::uint64_t time);

  Port& port_;
  Learner& learner_;
  const Setup& setup_;
  Device device_;
  std::int16_t* samples_;
  std::size_t next_ = 0;
  std::size_t in_hand_ = 0;  ///< patches that are learned, and still hold their places
  std::uint64_t busy_ = 0;   ///< the time until those are released, in the units of the period
  std::uint64_t owed_ = 0;   ///< ticks that the next batch must also bear
  std::uint64_t preparation_ = 0;
  Report report_{};
};

}  // namespace qcortex::firmware
