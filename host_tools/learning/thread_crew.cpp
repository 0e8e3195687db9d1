#include "host_tools/learning/thread_crew.hpp"

#include <algorithm>
#include <chrono>

#include "host_tools/support/parallel.hpp"

namespace qcortex::host {
namespace {

/// Polls `ready` for about as long as a sleep would cost. False if it is still not ready.
template <class Ready>
bool poll_briefly(Ready ready) {
  using Clock = std::chrono::steady_clock;
  const auto start = Clock::now();
  while (!ready()) {
    const auto waited = Clock::now() - start;
    if (waited > std::chrono::microseconds(300)) return false;
    if (waited > std::chrono::microseconds(30)) std::this_thread::yield();
  }
  return true;
}

}  // namespace

ThreadCrew::ThreadCrew(int shares) : claims_(shares) {
  const int threads = std::min(shares, available_cores());
  for (int thread = 1; thread < threads; ++thread) {
    threads_.emplace_back(&ThreadCrew::serve, this, thread * shares / threads);
  }
}

ThreadCrew::~ThreadCrew() {
  dismissed_ = true;
  run([](void*, int) {}, nullptr);
  for (std::thread& thread : threads_) thread.join();
}

void ThreadCrew::run(void (*task)(void*, int), void* context) {
  task_ = task;
  context_ = context;
  const std::uint32_t round = ++round_;
  round_.notify_all();
  take_shares(round, 0);
  for (Claim& claim : claims_) {
    if (!poll_briefly([&] { return claim.done == round; })) claim.done.wait(round - 1);
  }
}

void ThreadCrew::serve(int own_share) {
  for (std::uint32_t round = 0; !dismissed_;) {
    if (!poll_briefly([&] { return round_ != round; })) round_.wait(round);
    round = round_;
    take_shares(round, own_share);
  }
}

void ThreadCrew::take_shares(std::uint32_t round, int own_share) {
  for (int turn = 0; turn < shares(); ++turn) {
    const int share = (own_share + turn) % shares();
    Claim& claim = claims_[share];
    std::uint32_t before = round - 1;
    if (claim.begun != before || !claim.begun.compare_exchange_strong(before, round)) continue;
    task_(context_, share);
    claim.done = round;
    claim.done.notify_one();
  }
}

}  // namespace qcortex::host
