#include "host_tools/model/thread_pool.hpp"

#include <algorithm>
#include <chrono>

#include "host_tools/support/parallel.hpp"
#include "host_tools/support/thread.hpp"

namespace qcortex::host {
namespace {

using std::chrono::microseconds;

constexpr microseconds hand_over{3};  // what a thread with a core may lag by
constexpr microseconds before_yielding{50};
constexpr microseconds before_sleeping{1000};

/// Whether `ready` came true within `patience`.
template <class Ready>
bool poll(microseconds patience, Ready ready) {
  using Clock = std::chrono::steady_clock;
  const auto start = Clock::now();
  while (!ready()) {
    const auto waited = Clock::now() - start;
    if (waited > patience) return false;
    if (waited > before_yielding) std::this_thread::yield();
  }
  return true;
}

}  // namespace

ThreadPool::ThreadPool(int shares)
    : claims_(shares), thread_count_(std::min(shares, available_cores())) {
  for (int thread = 1; thread < thread_count_; ++thread) {
    threads_.push_back(start_elsewhere([this, thread] { serve(thread); }));
  }
}

ThreadPool::~ThreadPool() {
  dismissed_ = true;
  run([](void*, int) {}, nullptr);
  threads_.clear();
}

void ThreadPool::run(void (*task)(void*, int), void* context) {
  task_ = task;
  context_ = context;
  const std::uint32_t round = ++round_;
  round_.notify_all();
  take_own_shares(round, 0);
  const auto done = [=](const Claim& claim) { return claim.done == round; };
  if (poll(hand_over, [&] { return std::all_of(claims_.begin(), claims_.end(), done); })) return;
  for (int share = 0; share < shares(); ++share) take(round, share);
  for (Claim& claim : claims_) {
    if (!poll(before_sleeping, [&] { return done(claim); })) claim.done.wait(round - 1);
  }
}

void ThreadPool::serve(int thread) {
  for (std::uint32_t round = 0; !dismissed_;) {
    if (!poll(before_sleeping, [&] { return round_ != round; })) round_.wait(round);
    round = round_;
    take_own_shares(round, thread);
  }
}

void ThreadPool::take_own_shares(std::uint32_t round, int thread) {
  for (int share = thread; share < shares(); share += thread_count_) take(round, share);
}

void ThreadPool::take(std::uint32_t round, int share) {
  Claim& claim = claims_[share];
  std::uint32_t before = round - 1;
  if (claim.begun != before || !claim.begun.compare_exchange_strong(before, round)) return;
  task_(context_, share);
  claim.done = round;
  claim.done.notify_one();
}

}  // namespace qcortex::host
