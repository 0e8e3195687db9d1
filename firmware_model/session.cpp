#include "firmware_model/session.hpp"

#include <algorithm>

#include "firmware_model/flash_slots.hpp"

namespace qcortex::firmware {
namespace {

constexpr std::size_t least_fifo = 2;
constexpr std::size_t usual_fifo = 192;
/// The kernels do best on whole blocks of patches.
constexpr std::size_t whole_blocks = 16;

constexpr std::size_t rounded_up(std::size_t bytes) { return (bytes + 7) / 8 * 8; }

std::size_t whitener_bytes(const Setup& setup, std::size_t inputs) {
  if (setup.raw_inputs == 0) return 0;
  const std::size_t row = setup.raw_inputs * sizeof(std::int16_t);
  return (1 + setup.fine) * rounded_up(inputs * row) + inputs * sizeof(std::int64_t) +
         rounded_up(inputs) + rounded_up(row);
}

bool sound(const Setup& setup) {
  return setup.origin <= Origin::flash && setup.overflow <= Overflow::wait &&
         setup.clock <= Clock::multiply_accumulates && setup.fifo <= largest_fifo &&
         setup.raw_inputs <= QCORTEX_MAX_RAW_INPUTS && setup.fine <= 1;
}

}  // namespace

template <class Value>
Value* Session::take(std::size_t count) {
  std::byte* start = memory_.data() + used_;
  used_ += rounded_up(count * sizeof(Value));
  return reinterpret_cast<Value*>(start);
}

template <class Value>
const Value* Session::receive(std::size_t count) {
  Value* values = take<Value>(count);
  return link_.in().row(values, count) ? values : nullptr;
}

void Session::run() {
  if (!start()) return;
  Request request{};
  while (link_.in().fields(request) && obey(request)) {
  }
}

bool Session::obey(Request request) {
  switch (request) {
    case Request::patches:
      return take_patches();
    case Request::drain:
      intake_->drain();
      return true;
    case Request::store:
      return store();
    case Request::fetch:
      return fetch();
    default:
      return false;
  }
}

bool Session::start() {
  Settings settings;
  if (!link_.in().fields(setup_) || !sound(setup_) ||
      !accept(load_settings(link_.in(), settings)) || !find_engine(settings) ||
      !lay_out(settings)) {
    return false;
  }
  if (setup_.store_every != 0) {
    const std::size_t slot = port_.flash() != nullptr ? port_.flash()->contents(0).size() : 0;
    const std::size_t needed = slot_bytes(*learner_);
    if (needed > slot) return refuse(Cause::flash_too_small, needed, slot);
  }
  if (setup_.raw_inputs != 0 && !load_whitener()) return false;
  if (setup_.origin == Origin::seed) learner_->randomise();
  if (setup_.origin == Origin::host && !accept(load_state(link_.in(), *learner_))) return false;
  if (setup_.origin == Origin::flash && !recover()) return false;
  updates_when_stored_ = learner_->counters().updates;
  return true;
}

bool Session::find_engine(const Settings& settings) {
  for (int kernel = 0;; ++kernel) {
    engine_ = choose_(settings, kernel);
    if (engine_.kernel == nullptr) return refuse(Cause::no_kernel);
    if (setup_.kernel[0] == 0 || setup_.kernel == name_from(engine_.kernel)) break;
  }
  return engine_.suits(settings) || refuse(Cause::no_engine);
}

bool Session::lay_out(const Settings& settings) {
  learner_bytes_ = engine_.memory(settings, 1);
  const std::size_t patch = settings.inputs * sizeof(std::int16_t);
  const std::size_t place = patch + sizeof(Patch);
  // Besides the FIFO's places: the arriving patch, and the rounding of its two arrays.
  const std::size_t fixed =
      used_ + rounded_up(learner_bytes_) + whitener_bytes(setup_, settings.inputs) + patch + 16;
  std::size_t fifo = std::max<std::size_t>(setup_.fifo, least_fifo);
  if (fixed + fifo * place > memory_.size()) {
    return refuse(Cause::too_large, fixed + fifo * place, memory_.size());
  }
  if (setup_.fifo == 0) {
    fifo = std::min((memory_.size() - fixed) / place, usual_fifo);
    if (fifo > whole_blocks) fifo -= fifo % whole_blocks;
  }
  learner_ =
      engine_.create(settings, {take<std::byte>(learner_bytes_), learner_bytes_}, nullptr, nullptr);
  const std::span<Patch> places(take<Patch>(fifo), fifo);
  intake_.emplace(port_, *learner_, setup_, places,
                  take<std::int16_t>((fifo + 1) * settings.inputs));
  return true;
}

bool Session::load_whitener() {
  Whitener& w = whitener_;
  w.raw_inputs = setup_.raw_inputs;
  w.inputs = learner_->settings().inputs;
  w.matrix = receive<std::int16_t>(w.inputs * w.raw_inputs);
  if (setup_.fine != 0) w.fine = receive<std::int16_t>(w.inputs * w.raw_inputs);
  w.offsets = receive<std::int64_t>(w.inputs);
  w.shifts = receive<std::uint8_t>(w.inputs);
  raw_ = take<std::int16_t>(w.raw_inputs);
  if (w.shifts == nullptr) return false;
  constexpr std::int64_t largest_offset = std::int64_t{1} << 62;
  for (int k = 0; k < w.inputs; ++k) {
    if (w.shifts[k] > QCORTEX_MAX_WHITENER_SHIFT) return false;
    if (w.offsets[k] > largest_offset || w.offsets[k] < -largest_offset) return false;
  }
  return true;
}

bool Session::recover() {
  const Bytes stored = port_.flash() != nullptr ? stored_checkpoint(*port_.flash()) : Bytes{};
  if (stored.empty()) return refuse(Cause::nothing_stored);
  MemoryReader reader(stored.data(), stored.size());
  Settings settings;
  if (!accept(load_settings(reader, settings))) return false;
  if (settings != learner_->settings()) return refuse(Cause::other_settings_stored);
  return accept(load_state(reader, *learner_));
}

bool Session::take_patches() {
  std::uint32_t count = 0;
  if (!link_.in().fields(count)) return false;
  for (; count > 0; --count) {
    if (!take_patch()) return false;
    const std::uint64_t unsaved = learner_->counters().updates - updates_when_stored_;
    if (setup_.store_every != 0 && unsaved >= setup_.store_every && !store()) return false;
  }
  return true;
}

bool Session::take_patch() {
  std::int16_t* samples = intake_->vacancy();
  const bool whole = raw_ != nullptr ? link_.in().row(raw_, whitener_.raw_inputs)
                                     : link_.in().row(samples, learner_->settings().inputs);
  if (!whole) return false;
  if (raw_ != nullptr) intake_->prepare([&] { whiten(whitener_, raw_, samples); });
  intake_->arrive();
  return true;
}

bool Session::store() {
  Flash* flash = port_.flash();
  bool kept = false;
  if (flash != nullptr) intake_->interrupt([&] { kept = store_checkpoint(*flash, *learner_); });
  if (!kept) return refuse(Cause::flash_failed);
  updates_when_stored_ = learner_->counters().updates;
  ++stored_;
  return true;
}

bool Session::fetch() {
  Report report = intake_->report();
  report.stored = stored_;
  report.learner_bytes = learner_bytes_;
  report.buffer_bytes = used_ - learner_bytes_;
  report.stack_bytes = port_.stack_used();
  report.kernel = name_from(engine_.kernel);
  auto size = static_cast<std::uint32_t>(checkpoint_size(*learner_));
  return link_.out().fields(report, size) && save_checkpoint(*learner_, link_.out());
}

bool Session::refuse(Cause cause, std::size_t needed, std::size_t available) {
  link_.refuse({cause, static_cast<std::uint32_t>(needed), static_cast<std::uint32_t>(available)});
  return false;
}

bool Session::accept(CheckpointStatus status) {
  if (status == CheckpointStatus::too_new) return refuse(Cause::newer_checkpoint);
  return status == CheckpointStatus::ok;
}

}  // namespace qcortex::firmware
