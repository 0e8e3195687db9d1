#pragma once

#include <functional>
#include <thread>

namespace qcortex::host {

/// A thread that starts on another core than the caller's, and is then free to move. Linux often
/// queues a new thread behind its parent for milliseconds, which is as long as many jobs take.
std::jthread start_elsewhere(std::function<void()> work);

}  // namespace qcortex::host
