#pragma once

// Each source in this folder is compiled once for each kernel, with its instruction set and in its
// namespace, so that code for different processors never shares a symbol.

#include <new>

#include "kernels/choice.hpp"
#include "qcortex/engine.hpp"
#include "rule/layer.hpp"

namespace qcortex::QCORTEX_KERNEL {

template <class Policy>
bool suits(const Settings& settings) {
  return is_sound(settings) && Policy::covers(settings);
}

template <class Policy>
std::size_t memory_for(const Settings& settings, int shares) {
  Arena arena(nullptr);
  arena.take<Layer<Policy>>(1);
  const Layer<Policy> measured(settings, arena, shares, nullptr, nullptr);
  return arena.used();
}

template <class Policy>
Learner* create(const Settings& settings, std::span<std::byte> memory, Executor* executor,
                Observer* observer) {
  const int shares = executor != nullptr ? executor->shares() : 1;
  if (!suits<Policy>(settings)) return nullptr;
  const std::size_t needed = memory_for<Policy>(settings, shares);
  if (memory.size() < needed) return nullptr;
  __builtin_memset(memory.data(), 0, needed);
  Arena arena(memory.data());
  auto* layer =
      new (arena.take<Layer<Policy>>(1)) Layer<Policy>(settings, arena, shares, executor, observer);
  layer->build();
  return layer;
}

}  // namespace qcortex::QCORTEX_KERNEL

template <class Kernel, class Policy>
qcortex::Engine qcortex::engine_of() {
  using namespace QCORTEX_KERNEL;
  // A named constant has a section of its own, which the linker can drop with its engine.
  static constexpr Engine entries{Kernel::name, suits<Policy>, memory_for<Policy>, create<Policy>};
  return entries;
}
