#pragma once

#include <cstddef>
#include <cstdint>

#include "qcortex/archive.hpp"
#include "qcortex/learner.hpp"

namespace qcortex {

// A checkpoint is a learner's settings and whole state.

enum class CheckpointStatus : std::uint8_t { ok, damaged, too_new };

/// False if `out` failed.
bool save_checkpoint(Learner& learner, Archive& out);

std::size_t checkpoint_size(Learner& learner);

/// Loading has two steps, because the learner is made from the settings. Both read on from `in`.
CheckpointStatus load_settings(Archive& in, Settings& settings);
CheckpointStatus load_state(Archive& in, Learner& learner);

/// The first part of a checkpoint alone, as `load_settings` reads it.
bool save_settings(const Settings& settings, Archive& out);

/// Loads from bytes in memory or in mapped flash.
class MemoryReader final : public Archive {
 public:
  MemoryReader(const void* bytes, std::size_t size)
      : next_(static_cast<const std::byte*>(bytes)), left_(size) {}

  bool transfer(void* data, std::size_t size) override;

 private:
  const std::byte* next_;
  std::size_t left_;
};

/// Saves into memory.
class MemoryWriter final : public Archive {
 public:
  MemoryWriter(void* bytes, std::size_t size)
      : next_(static_cast<std::byte*>(bytes)), left_(size) {}

  bool transfer(void* data, std::size_t size) override;

 private:
  std::byte* next_;
  std::size_t left_;
};

}  // namespace qcortex
