#pragma once

#include <string>

#include "qcortex/checkpoint.hpp"

namespace qcortex::host {

/// Saves into a string.
class StringWriter final : public Archive {
 public:
  bool transfer(void* data, std::size_t size) override {
    bytes.append(static_cast<const char*>(data), size);
    return true;
  }

  std::string bytes;
};

/// Refuses a state that did not load, naming the cause.
void require_loaded(CheckpointStatus status);

/// Reads the settings with which every saved state starts.
Settings read_settings(Archive& in);

}  // namespace qcortex::host
