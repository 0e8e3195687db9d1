#include "host_tools/cli/program.hpp"

// commands/NAME.cpp defines NAME_command. The help lists them in this order.
// clang-format off
#define QCORTEX_COMMANDS(X) \
  X(demo) \
  X(whiten) \
  X(stream) \
  X(learn) \
  X(track) \
  X(show) \
  X(encode) \
  X(compare) \
  X(sweep) \
  X(golden) \
  X(rtl) \
  X(paper) \
  X(export)
// clang-format on

namespace qcortex::host {
#define QCORTEX_DECLARE(name) Command name##_command();
QCORTEX_COMMANDS(QCORTEX_DECLARE)
}  // namespace qcortex::host

int main(int argc, char** argv) {
#define QCORTEX_CALL(name) qcortex::host::name##_command(),
  return qcortex::host::run_program({QCORTEX_COMMANDS(QCORTEX_CALL)}, {argv + 1, argv + argc});
}
