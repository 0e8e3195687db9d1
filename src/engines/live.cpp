#include <new>

#include "kernels/choice.hpp"
#include "live/engine_of.hpp"
#include "live/layer.hpp"

namespace qcortex::QCORTEX_KERNEL::live {
namespace {

std::size_t memory_for(LiveSettings settings) {
  Arena arena(nullptr);
  arena.take<Layer>(1);
  const Layer measured(settings, arena);
  return arena.used();
}

Tracker* create(LiveSettings settings, std::span<std::byte> memory) {
  if (find_fault(settings) != nullptr) return nullptr;
  const std::size_t needed = memory_for(settings);
  if (memory.size() < needed) return nullptr;
  __builtin_memset(memory.data(), 0, needed);
  Arena arena(memory.data());
  auto* layer = new (arena.take<Layer>(1)) Layer(settings, arena);
  layer->publish();
  return layer;
}

void apply(const qcortex_matrix& matrix, const std::int32_t* in, std::size_t count,
           std::int32_t* out) {
  const qcortex_matrix m = matrix;
  for (; count > 0; --count, in += m.columns) {
    for (int row = 0; row < m.rows; ++row) {
      const std::int32_t* entries = m.entries + row * m.columns;
      std::int64_t sum = m.offsets[row];
      for (int i = 0; i < m.columns; ++i) sum += std::int64_t{entries[i]} * in[i];
      *out++ = static_cast<std::int32_t>(
          std::clamp<std::int64_t>(sum >> m.shifts[row], INT32_MIN, INT32_MAX));
    }
  }
}

}  // namespace
}  // namespace qcortex::QCORTEX_KERNEL::live

template <class Kernel>
qcortex::LiveEngine qcortex::live_engine_of() {
  using namespace QCORTEX_KERNEL;
  return {Kernel::name, live::memory_for, live::create, live::apply};
}

template qcortex::LiveEngine qcortex::live_engine_of<qcortex::kernels::QCORTEX_KERNEL>();
