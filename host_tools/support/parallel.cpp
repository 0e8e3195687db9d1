#include "host_tools/support/parallel.hpp"

#include <sched.h>

#include <algorithm>
#include <atomic>
#include <exception>
#include <mutex>
#include <vector>

#include "host_tools/support/feedback.hpp"
#include "host_tools/support/thread.hpp"

namespace qcortex::host {

int available_cores() {
  cpu_set_t cores;
  return sched_getaffinity(0, sizeof cores, &cores) == 0 ? CPU_COUNT(&cores) : 1;
}

void parallel_for(std::size_t count, int threads, const std::function<void(std::size_t)>& job) {
  std::atomic<std::size_t> next = 0;
  const Callbacks& callbacks = CallbackScope::current();
  std::exception_ptr failure;
  std::once_flag first_failure;
  const auto work = [&] {
    const CallbackScope scope(callbacks);
    try {
      for (std::size_t index = next++; index < count; index = next++) job(index);
    } catch (...) {
      next = count;
      std::call_once(first_failure, [&] { failure = std::current_exception(); });
    }
  };
  std::vector<std::jthread> others;
  while (others.size() + 1 < std::min<std::size_t>(threads, count)) {
    others.push_back(start_elsewhere(work));
  }
  work();
  others.clear();
  if (failure) std::rethrow_exception(failure);
}

}  // namespace qcortex::host
