#pragma once

// The plain kernel, which states what every other one must compute.

#include <cstddef>
#include <cstdint>
#include <span>

#include "kernels/drive_table.hpp"
#include "qcortex/learner.hpp"

namespace qcortex::QCORTEX_KERNEL {

/// The most vectors in one broadcast.
inline constexpr int block = 16;
/// The most neurons that one call serves.
inline constexpr int group = 4;
/// The neurons' rows are padded with zeros to a multiple of this many values.
inline constexpr int lane = 1;
/// Rows, tiles and the broadcast's memory start on a multiple of this many bytes.
inline constexpr std::size_t alignment = 8;

/// Up to `block` pairs of vectors, laid out for the two operations. All values fit in `Operand`,
/// none is its lowest, and the rule has shown that no exact sum leaves 32 bits.
template <class Operand>
class Broadcast {
 public:
  static constexpr std::size_t bytes(int /*inputs*/) { return 0; }

  /// Neurons respond to `probes` and accumulate `carriers`, which may be the same span. Each
  /// vector is exactly `inputs` long, is aligned to two bytes only, and outlives the broadcast.
  Broadcast(std::byte* /*memory*/, int inputs, std::span<const Patch> probes,
            std::span<const Patch> carriers)
      : inputs_(inputs), probes_(probes), carriers_(carriers) {}

  /// sums[n * block + p] = weights[n * stride ...] . probes[p]. The rest of a row is unspecified.
  void respond(const Operand* weights, int stride, int neurons, std::int32_t* sums) const {
    for (int n = 0; n < neurons; ++n, weights += stride, sums += block) {
      for (std::size_t p = 0; p < probes_.size(); ++p) {
        std::int32_t sum = 0;
        for (int i = 0; i < inputs_; ++i) sum += weights[i] * probes_[p][i];
        sums[p] = sum;
      }
    }
  }

  /// traces[n * stride ...] += drives[n * block + p] x carriers[p], over all p. The rest of a row
  /// of drives holds anything, and the padding of the traces stays zero.
  void accumulate(const Operand* drives, int neurons, std::int32_t* traces, int stride) const {
    for (int n = 0; n < neurons; ++n, drives += block, traces += stride) {
      for (std::size_t p = 0; p < carriers_.size(); ++p) {
        const Operand drive = drives[p];
        const Patch carrier = carriers_[p];
        for (int i = 0, inputs = inputs_; i < inputs; ++i) traces[i] += drive * carrier[i];
      }
    }
  }

 private:
  int inputs_;
  std::span<const Patch> probes_;
  std::span<const Patch> carriers_;
};

/// A short cut for `Neuron::drive`. False if a response lies beyond `limit`, or wherever a kernel
/// has no short cut. It may read and write a whole row of a tile. `shift` is at least 2.
template <class Operand>
bool look_up(const DriveTable<Operand>& table, const std::int32_t* sums, int count, int shift,
             std::int32_t limit, Operand* drives) {
  const Operand* centre = table.centre;
  for (int p = 0; p < count; ++p) {
    const std::int32_t response = round_shift(sums[p], shift);
    if (response > limit || response < -limit) return false;
    drives[p] = centre[response];
  }
  return true;
}

}  // namespace qcortex::QCORTEX_KERNEL
