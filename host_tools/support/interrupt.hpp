#pragma once

namespace qcortex::host {

/// From now on Ctrl-C, SIGTERM and SIGHUP ask the program to stop, and break off a blocked system
/// call with EINTR. A second Ctrl-C ends the program at once.
void catch_interrupts();

/// Whether one of them has come.
bool interrupted();

}  // namespace qcortex::host
