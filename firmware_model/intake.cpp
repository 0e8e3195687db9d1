#include "firmware_model/intake.hpp"

#include <algorithm>
#include <utility>

namespace qcortex::firmware {

Intake::Intake(Port& port, Learner& learner, const Setup& setup, std::span<Patch> fifo,
               std::int16_t* samples)
    : port_(port), learner_(learner), setup_(setup), device_(learner, fifo), samples_(samples) {
  report_.fifo = fifo.size();
}

void Intake::arrive() {
  int saturated = 0;
  prepare([&] { saturated = learner_.admit(vacancy(), Use::learning); });
  std::uint64_t ticks = std::exchange(preparation_, 0);
  ++report_.offered;
  const bool sensor = setup_.period != 0;
  if (sensor) pass(setup_.period);
  if (!device_.offer(vacancy(), saturated)) {
    if (!sensor) {
      drain();
    } else if (setup_.overflow == Overflow::wait) {
      pass(busy_);
    } else {
      ++report_.dropped;
      if (setup_.overflow == Overflow::drop_newest) return;
      device_.release(1);  // the oldest that waited now counts as in hand, and is never learned
      ticks = 0;
    }
    device_.offer(vacancy(), saturated);
  }
  report_.work_ticks += ticks;
  owe(ticks, 0);
  next_ = next_ == report_.fifo ? 0 : next_ + 1;
}

void Intake::owe(std::uint64_t ticks, std::uint64_t multiply_accumulates) {
  owed_ += setup_.clock == Clock::stopwatch ? ticks : multiply_accumulates;
}

void Intake::drain() { pass(UINT64_MAX); }

void Intake::pass(std::uint64_t time) {
  const std::size_t batch = setup_.period != 0 ? report_.fifo / 2 : report_.fifo;
  while (time >= busy_) {
    time -= std::exchange(busy_, 0);
    device_.release(std::exchange(in_hand_, 0));
    if (device_.empty()) return;
    const std::uint64_t before = learner_.counters().multiply_accumulates;
    const std::uint64_t ticks = timed([&] { in_hand_ = device_.learn_oldest(batch); });
    report_.work_ticks += ticks;
    owe(ticks, learner_.counters().multiply_accumulates - before);
    report_.longest_stall = std::max(report_.longest_stall, owed_);
    busy_ = std::exchange(owed_, 0) << period_fraction;
  }
  busy_ -= time;
}

Report Intake::report() const {
  Report report = report_;
  report.overflows = device_.counters().stalls;
  report.saturated_inputs = device_.counters().saturated_inputs;
  report.high_water = device_.counters().high_water;
  return report;
}

}  // namespace qcortex::firmware
