#include "firmware_model/device.hpp"

#include <algorithm>

namespace qcortex::firmware {

// Flattened, so that the compiler sees the bound and drops Boost's throw of length_error.
[[gnu::flatten]] Device::Device(Learner& learner, std::span<Patch> fifo)
    : learner_(learner),
      fifo_(std::min<std::size_t>(fifo.size(), 1 << 24), LentMemory<Patch>{fifo.data()}) {}

void Device::learn() {
  while (!fifo_.empty()) release(learn_oldest(fifo_.size()));
}

std::size_t Device::learn_oldest(std::size_t most) {
  const auto [patches, adjacent] = fifo_.array_one();
  const std::size_t count = std::min(adjacent, most);
  learner_.present({patches, count});
  return count;
}

void Device::release(std::size_t count) {
  counters_.high_water = std::max<std::uint32_t>(counters_.high_water, fifo_.size());
  fifo_.erase_begin(count);
}

}  // namespace qcortex::firmware
