#include <cstddef>

#include "firmware_model/boards/cortex_m/cortex_port.hpp"
#include "firmware_model/server.hpp"

extern "C" std::byte bss_end[], ram_end[];

int main() {
  using namespace qcortex;
#ifdef QCORTEX_ONLY_ENGINE
  const auto choose = [](const Settings&, int kernel) { return QCORTEX_ONLY_ENGINE(kernel); };
  firmware::serve(board::open_port(), {+bss_end, +ram_end}, choose, nullptr);
#else
  firmware::serve(board::open_port(), {+bss_end, +ram_end}, engine_for);
#endif
}
