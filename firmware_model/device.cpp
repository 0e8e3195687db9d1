#include "firmware_model/device.hpp"

#include <algorithm>

namespace qcortex::firmware {

Device::Device(Learner& learner, std::span<Patch> fifo)
    : learner_(learner), fifo_(fifo.size(), LentMemory<Patch>{fifo.data()}) {}

void Device::learn() {
  counters_.high_water = std::max<std::uint32_t>(counters_.high_water, fifo_.size());
  while (!fifo_.empty()) {
    const auto [patches, count] = fifo_.array_one();
    learner_.present({patches, count});
    fifo_.erase_begin(count);
  }
}

}  // namespace qcortex::firmware
