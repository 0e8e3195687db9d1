#pragma once

namespace qcortex::board {

/// Runs the firmware on two open files, with memory for any network, until the input ends.
void serve_files(const char* name, int input, int output);

}  // namespace qcortex::board
