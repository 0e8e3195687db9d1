#pragma once

#include <atomic>
#include <cstdint>
#include <thread>
#include <vector>

#include "qcortex/engine.hpp"

namespace qcortex::host {

/// Threads for tasks that last microseconds. Each takes its own share first, which keeps the same
/// neurons in its cache, and then any that nobody has begun, so a thread without a core holds up
/// no one.
class ThreadCrew final : public Crew {
 public:
  /// Starts no more threads than there are cores.
  explicit ThreadCrew(int shares);
  ThreadCrew(const ThreadCrew&) = delete;
  ThreadCrew& operator=(const ThreadCrew&) = delete;
  ~ThreadCrew();

  int shares() const override { return static_cast<int>(claims_.size()); }
  void run(void (*task)(void*, int), void* context) override;

 private:
  struct alignas(64) Claim {
    std::atomic<std::uint32_t> begun = 0;  ///< the last round in which this share was
    std::atomic<std::uint32_t> done = 0;
  };

  void serve(int own_share);
  void take_shares(std::uint32_t round, int own_share);

  std::vector<Claim> claims_;
  std::vector<std::thread> threads_;
  alignas(64) std::atomic<std::uint32_t> round_ = 0;
  std::atomic<bool> dismissed_ = false;
  void (*task_)(void*, int) = nullptr;
  void* context_ = nullptr;
};

}  // namespace qcortex::host
