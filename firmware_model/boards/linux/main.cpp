// The firmware as a Linux program. Its line is standard input and output.

#include <unistd.h>

#include "firmware_model/boards/linux/process.hpp"

int main() { qcortex::board::serve_files(QCORTEX_BOARD, STDIN_FILENO, STDOUT_FILENO); }
