#pragma once

#include <atomic>
#include <cstdint>
#include <thread>
#include <vector>

#include "qcortex/engine.hpp"

namespace qcortex::host {

/// Threads for tasks that last microseconds. Each takes its own shares, which keeps the same
/// neurons in its cache. The caller takes any that a thread is slow to begin, so one without a core
/// holds up no one.
class ThreadPool final : public Executor {
 public:
  /// Starts no more threads than there are cores.
  explicit ThreadPool(int shares);
  ThreadPool(const ThreadPool&) = delete;
  ThreadPool& operator=(const ThreadPool&) = delete;
  ~ThreadPool();

  int shares() const override { return static_cast<int>(claims_.size()); }
  void run(void (*task)(void*, int), void* context) override;

 private:
  /// The last rounds in which a share was begun and done. Moving a cache line between cores can
  /// take as long as a task, so each has its own.
  struct Claim {
    alignas(128) std::atomic<std::uint32_t> begun = 0;
    alignas(128) std::atomic<std::uint32_t> done = 0;
  };

  void serve(int thread);
  void take_own_shares(std::uint32_t round, int thread);
  void take(std::uint32_t round, int share);

  std::vector<Claim> claims_;
  int thread_count_;
  std::vector<std::jthread> threads_;
  alignas(128) std::atomic<std::uint32_t> round_ = 0;
  std::atomic<bool> dismissed_ = false;
  void (*task_)(void*, int) = nullptr;
  void* context_ = nullptr;
};

}  // namespace qcortex::host
