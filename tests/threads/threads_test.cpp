// The tasks use plain memory, so that ThreadSanitizer sees any hand-over that is not ordered.

#include <doctest/doctest.h>

#include <algorithm>
#include <atomic>
#include <chrono>
#include <stdexcept>
#include <thread>
#include <vector>

#include "host_tools/model/thread_pool.hpp"
#include "host_tools/support/feedback.hpp"
#include "host_tools/support/parallel.hpp"

namespace qcortex::host {
namespace {

using namespace std::chrono_literals;

template <class Task>
void run(ThreadPool& pool, Task task) {
  pool.run([](void* context, int share) { (*static_cast<Task*>(context))(share); }, &task);
}

}  // namespace

TEST_CASE("each share runs once in a round, and sees what any share wrote in the round before") {
  for (const int shares : {1, 2, 3, 17}) {
    ThreadPool pool(shares);
    std::vector<int> before(shares), after(shares), calls(shares);
    constexpr int rounds = 2000;
    for (int round = 0; round < rounds; ++round) {
      run(pool, [&](int share) {
        after[share] = before[(share + 1) % shares] + 1;
        ++calls[share];
      });
      before.swap(after);
    }
    CHECK(std::ranges::count(before, rounds) == shares);
    CHECK(std::ranges::count(calls, rounds) == shares);
  }
}

TEST_CASE("a sleeping worker wakes, and the caller sleeps until a slow share is done") {
  if (available_cores() < 2) return;
  ThreadPool pool(2);
  for (int round = 0; round < 10; ++round) {
    std::this_thread::sleep_for(3ms);
    std::atomic<bool> begun = false;
    bool done = false;
    run(pool, [&](int share) {
      if (share == 0) return begun.wait(false);  // so the worker must take the other
      begun = true;
      begun.notify_one();
      std::this_thread::sleep_for(3ms);
      done = true;
    });
    CHECK(done);
  }
}

TEST_CASE("a pool ends whether its workers are starting, spinning or asleep") {
  for (int trial = 0; trial < 90; ++trial) {
    std::vector<int> calls(4);
    {
      ThreadPool pool(4);
      if (trial % 3 > 0) run(pool, [&](int share) { ++calls[share]; });
      if (trial % 3 > 1) std::this_thread::sleep_for(2ms);
    }
    CHECK(std::ranges::count(calls, trial % 3 > 0 ? 1 : 0) == 4);
  }
}

TEST_CASE("parallel_for does each job once, with the caller's callbacks, and rethrows") {
  std::atomic<int> notes = 0;
  const Callbacks callbacks{.note = [&](std::string_view) { ++notes; }};
  const CallbackScope scope(callbacks);
  std::vector<int> calls(1000);
  parallel_for(calls.size(), 4, [&](std::size_t job) {
    ++calls[job];
    note("done");
  });
  CHECK(std::ranges::count(calls, 1) == 1000);
  CHECK(notes == 1000);

  const auto failing = [](std::size_t job) {
    if (job == 500) throw std::range_error("job");
  };
  CHECK_THROWS_AS(parallel_for(1000, 4, failing), std::range_error);
}

}  // namespace qcortex::host
