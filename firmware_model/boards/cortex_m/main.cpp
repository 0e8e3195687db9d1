#include <cstddef>

#include "firmware_model/boards/cortex_m/cortex_port.hpp"
#include "firmware_model/server.hpp"

extern "C" std::byte bss_end[], ram_end[];

int main() {
  using namespace qcortex;
#ifdef QCORTEX_ONLY_ENGINE
  const auto choose = [](const Settings&, int kernel) { return QCORTEX_ONLY_ENGINE(kernel); };
#else
  const auto choose = engine_for;
#endif
  firmware::serve(board::open_port(), {+bss_end, +ram_end}, choose);
}
