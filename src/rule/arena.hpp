#pragma once

#include <cstddef>
#include <cstdint>

#include "kernels/kernel.hpp"

namespace qcortex::QCORTEX_KERNEL {

/// Hands out the caller's memory. With none, it only measures, so the layout is written once.
class Arena {
 public:
  explicit Arena(std::byte* memory) : memory_(memory) {
    used_ = memory != nullptr ? -reinterpret_cast<std::uintptr_t>(memory) % alignment : alignment;
  }

  template <class Value>
  Value* take(std::size_t count) {
    static_assert(alignof(Value) <= alignment);
    return reinterpret_cast<Value*>(take_bytes(count * sizeof(Value)));
  }

  std::size_t used() const { return used_; }

 private:
  [[gnu::noinline]] std::byte* take_bytes(std::size_t count) {
    std::byte* start = memory_ != nullptr ? memory_ + used_ : nullptr;
    used_ += (count + alignment - 1) / alignment * alignment;
    return start;
  }

  std::byte* memory_;
  std::size_t used_;
};

[[gnu::always_inline]] constexpr int padded(int length) {
  static_assert((lane & (lane - 1)) == 0);
  return (length + lane - 1) & -lane;
}

}  // namespace qcortex::QCORTEX_KERNEL
