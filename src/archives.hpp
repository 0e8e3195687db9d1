#pragma once

// What the checkpoints of learners and trackers are made with.

#include <cstddef>
#include <cstdint>

#include "qcortex/archive.hpp"
#include "qcortex/crc.hpp"
#include "qcortex/qcortex.h"

namespace qcortex {

/// Passes bytes through, and ends with their CRC.
class Section final : public Archive {
 public:
  explicit Section(Archive& inner) : inner_(inner) { version = inner.version; }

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

class CallbackWriter final : public Archive {
 public:
  CallbackWriter(qcortex_write write, void* context) : write_(write), context_(context) {}

  bool transfer(void* data, std::size_t size) override { return write_(context_, data, size) != 0; }

 private:
  qcortex_write write_;
  void* context_;
};

}  // namespace qcortex
