#pragma once

#include <cstddef>
#include <functional>

namespace qcortex::host {

/// The cores that this process may run on.
int available_cores();

/// Calls `job(0)` to `job(count - 1)` on up to `threads` threads. Rethrows the first failure.
void parallel_for(std::size_t count, int threads, const std::function<void(std::size_t)>& job);

}  // namespace qcortex::host
