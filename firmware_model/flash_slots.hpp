#pragma once

#include <cstddef>

#include "firmware_model/port.hpp"
#include "qcortex/learner.hpp"

namespace qcortex::firmware {

// Checkpoints take turns in the two slots, so the newest whole one is never touched and the
// power may fail at any moment. docs/formats.md gives the bytes.

/// The bytes of a slot that a checkpoint of `learner` fills.
std::size_t slot_bytes(Learner& learner);

/// False if it does not fit, or if the flash did not keep it.
bool store_checkpoint(Flash& flash, Learner& learner);

/// The newest whole checkpoint, for a MemoryReader. Empty if there is none.
Bytes stored_checkpoint(const Flash& flash);

}  // namespace qcortex::firmware
