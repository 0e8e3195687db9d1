#pragma once

/// Whether this processor runs each kernel that was built.
namespace qcortex::processor {

inline bool runs_portable() { return true; }

}  // namespace qcortex::processor
