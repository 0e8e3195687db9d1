#include "host_tools/support/interrupt.hpp"

#include <atomic>
#include <csignal>

namespace qcortex::host {
namespace {

std::atomic<bool> asked_to_stop = false;

}  // namespace

void catch_interrupts() {
  for (const int signal : {SIGINT, SIGTERM, SIGHUP}) {
    struct sigaction action {};
    sigaction(signal, nullptr, &action);
    if (signal == SIGHUP && action.sa_handler == SIG_IGN) continue;  // under nohup
    action.sa_handler = [](int) { asked_to_stop = true; };
    action.sa_flags = signal == SIGINT ? static_cast<int>(SA_RESETHAND) : 0;
    sigaction(signal, &action, nullptr);
  }
}

bool interrupted() { return asked_to_stop; }

}  // namespace qcortex::host
