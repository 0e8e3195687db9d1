#pragma once

#include <memory>

#include "host_tools/io/writers/row_writer.hpp"

namespace qcortex::host {

/// With more than one thread, has another write to `file` while the caller makes the next rows.
/// A failure then shows at a later `write`, or at `commit`.
std::unique_ptr<RowWriter> in_background(std::unique_ptr<RowWriter> file, int threads);

}  // namespace qcortex::host
