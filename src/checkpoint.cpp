#include "qcortex/checkpoint.hpp"

#include "archives.hpp"
#include "policy.hpp"

namespace qcortex {
namespace {

constexpr std::uint32_t magic = 0x58544351;  // "QCTX"

CheckpointStatus status(bool sound) {
  return sound ? CheckpointStatus::ok : CheckpointStatus::damaged;
}

CheckpointStatus transfer_settings(Archive& archive, Settings& s) {
  Section section(archive);
  std::uint32_t found_magic = magic;
  std::uint32_t& version = archive.version;
  if (!section.fields(found_magic, version) || found_magic != magic) return status(false);
  if (version > checkpoint_version) return CheckpointStatus::too_new;
  Formats& f = s.formats;
  const auto fine_phase = [&] {
    if (version > 1) return section.fields(s.fine, s.rows);
    const bool streams = s.decorrelation == Decorrelation::constraint && s.anneal > 0;
    s.fine = streams ? usual_fine : 0;
    return true;
  };
  return status(
      section.fields(s.inputs, s.neurons, s.seed, s.objective, s.decorrelation, s.reversal) &&
      section.flag(s.adapt_polarity) &&
      section.fields(s.window, s.anneal, s.growth, s.shrink, s.first_step, s.first_floor,
                     s.last_floor, s.ceiling, s.carry, s.contrast_limit, s.lambda, f.input,
                     f.response, f.drive, f.trace, f.weight, f.step) &&
      section.flag(f.byte_weights) && fine_phase() && section.close() && is_sound(s));
}

bool transfer_state(Archive& archive, Learner& learner) {
  Section section(archive);
  return learner.transfer(section) && section.close();
}

}  // namespace

bool save_settings(const Settings& settings, Archive& out) {
  Settings copy = settings;
  return transfer_settings(out, copy) == CheckpointStatus::ok;
}

bool save_checkpoint(Learner& learner, Archive& out) {
  return save_settings(learner.settings(), out) && transfer_state(out, learner);
}

std::size_t checkpoint_size(Learner& learner) {
  ByteCounter counter;
  save_settings(learner.settings(), counter);
  learner.transfer(counter);
  return counter.bytes + sizeof(std::uint32_t);
}

CheckpointStatus load_settings(Archive& in, Settings& settings) {
  settings = {};
  return transfer_settings(in, settings);
}

CheckpointStatus load_state(Archive& in, Learner& learner) {
  return status(transfer_state(in, learner));
}

bool MemoryReader::transfer(void* data, std::size_t size) {
  if (size > left_) return false;
  __builtin_memcpy(data, next_, size);
  next_ += size;
  left_ -= size;
  return true;
}

bool MemoryWriter::transfer(void* data, std::size_t size) {
  if (size > left_) return false;
  __builtin_memcpy(next_, data, size);
  next_ += size;
  left_ -= size;
  return true;
}

}  // namespace qcortex
