#include "qcortex/checkpoint.hpp"

#include "qcortex/crc.hpp"

namespace qcortex {
namespace {

constexpr std::uint32_t magic = 0x58544351;  // "QCTX"

/// Passes bytes through, and ends with their CRC.
class Section final : public Archive {
 public:
  explicit Section(Archive& inner) : inner_(inner) {}

  bool transfer(void* data, std::size_t size) override {
    const bool done = inner_.transfer(data, size);
    crc_ = crc32(data, size, crc_);
    return done;
  }

  bool close() {
    std::uint32_t stored = crc_;
    return inner_.fields(stored) && stored == crc_;
  }

 private:
  Archive& inner_;
  std::uint32_t crc_ = 0;
};

struct ByteCounter final : Archive {
  std::size_t bytes = 0;

  bool transfer(void* /*data*/, std::size_t size) override {
    bytes += size;
    return true;
  }
};

CheckpointStatus status(bool sound) {
  return sound ? CheckpointStatus::ok : CheckpointStatus::damaged;
}

CheckpointStatus transfer_settings(Archive& archive, Settings& s) {
  Section section(archive);
  std::uint32_t found_magic = magic;
  std::uint32_t version = checkpoint_version;
  if (!section.fields(found_magic, version) || found_magic != magic) return status(false);
  if (version > checkpoint_version) return CheckpointStatus::too_new;
  Formats& f = s.formats;
  return status(
      section.fields(s.inputs, s.neurons, s.seed, s.objective, s.decorrelation, s.reversal) &&
      section.flag(s.adapt_polarity) &&
      section.fields(s.window, s.anneal, s.growth, s.shrink, s.first_step, s.first_floor,
                     s.last_floor, s.ceiling, s.carry, s.contrast_limit, s.lambda, f.input,
                     f.response, f.drive, f.trace, f.weight, f.step) &&
      section.flag(f.byte_weights) && section.close() && find_fault(s) == nullptr);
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
