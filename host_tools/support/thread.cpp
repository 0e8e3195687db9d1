#include "host_tools/support/thread.hpp"

#include <pthread.h>
#include <sched.h>

#include <future>
#include <utility>

namespace qcortex::host {

std::jthread start_elsewhere(std::function<void()> work) {
  cpu_set_t all;
  CPU_ZERO(&all);
  sched_getaffinity(0, sizeof all, &all);
  cpu_set_t others = all;
  CPU_CLR(sched_getcpu(), &others);
  std::promise<void> moved;
  // Both calls refuse an empty set, and then leave the thread where it may run.
  std::jthread thread([all, work = std::move(work), moved = moved.get_future()] {
    moved.wait();
    sched_setaffinity(0, sizeof all, &all);
    work();
  });
  pthread_setaffinity_np(thread.native_handle(), sizeof others, &others);
  moved.set_value();
  return thread;
}

}  // namespace qcortex::host
