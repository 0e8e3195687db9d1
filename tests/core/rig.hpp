#pragma once

// A learner with its memory, and seeded streams for it. Integers only, so that the same tests give
// the same bits on every target.

#include <algorithm>
#include <cstddef>
#include <cstdint>
#include <vector>

#include "qcortex/checkpoint.hpp"
#include "qcortex/engine.hpp"

namespace qcortex::test {

using Samples = std::vector<std::int16_t>;
using Stream = std::vector<Samples>;

/// Sparse, roughly white samples: source i is input i.
inline Stream sparse_stream(int inputs, int patches, std::uint32_t seed) {
  Stream stream(patches, Samples(inputs));
  for (int p = 0; p < patches; ++p) {
    const Random random = Random(seed).fork(p);
    for (int i = 0; i < inputs; ++i) {
      const int level = static_cast<int>(random.below(2001, 2 * i)) - 1000;
      stream[p][i] =
          static_cast<std::int16_t>(random.below(5, 2 * i + 1) == 0 ? level : level / 16);
    }
  }
  return stream;
}

/// Runs the shares one after another, last first.
class BackwardExecutor final : public Executor {
 public:
  explicit BackwardExecutor(int shares) : shares_(shares) {}

  int shares() const override { return shares_; }
  void run(void (*task)(void*, int), void* context) override {
    for (int share = shares_; share-- > 0;) task(context, share);
  }

 private:
  int shares_;
};

class Rig {
 public:
  Rig(const Settings& settings, const Engine& engine, int shares = 1, Observer* observer = nullptr)
      : executor_(shares),
        memory_(engine.memory(settings, shares), std::byte{0xa5}),
        learner_(engine.create(settings, memory_, &executor_, observer)) {
    learner_->randomise();
  }
  explicit Rig(const Settings& settings) : Rig(settings, engine_for(settings)) {}
  Rig(const Rig&) = delete;

  Learner* operator->() const { return learner_; }
  Learner& operator*() const { return *learner_; }

  /// Each patch ends its own buffer, two bytes off alignment, for the sanitizer to watch.
  void learn(const Stream& stream, std::size_t chunk = 1000) {
    Stream buffers;
    std::vector<Patch> patches;
    for (const Samples& samples : stream) {
      std::int16_t* patch = buffers.emplace_back(samples.size() + 1).data() + 1;
      std::copy(samples.begin(), samples.end(), patch);
      learner_->admit(patch, Use::learning);
      patches.push_back(patch);
    }
    for (std::size_t first = 0; first < patches.size(); first += chunk) {
      learner_->present(std::span(patches).subspan(first, std::min(chunk, patches.size() - first)));
    }
  }

  std::vector<std::uint8_t> state() const {
    std::vector<std::uint8_t> bytes(checkpoint_size(*learner_));
    MemoryWriter writer(bytes.data(), bytes.size());
    save_checkpoint(*learner_, writer);
    return bytes;
  }

  Samples weights() const {
    Samples all;
    for (int n = 0; n < learner_->settings().neurons; ++n) {
      for (int i = 0; i < learner_->settings().inputs; ++i) {
        all.push_back(learner_->synapse(n, i).weight);
      }
    }
    return all;
  }

  /// The largest entry of |W W' - I|, in thousandths.
  std::int64_t misfit() const {
    const Samples w = weights();
    const std::size_t inputs = learner_->settings().inputs;
    std::int64_t worst = 0;
    for (std::size_t a = 0; a < w.size(); a += inputs) {
      for (std::size_t b = 0; b <= a; b += inputs) {
        std::int64_t sum = a == b ? -(1 << 28) : 0;
        for (std::size_t i = 0; i < inputs; ++i) sum += w[a + i] * w[b + i];
        worst = std::max({worst, sum, -sum});
      }
    }
    return worst * 1000 >> 28;
  }

  /// How many neurons have found a source of `sparse_stream`: one weight above 0.98.
  int sources_found() const {
    const Samples w = weights();
    return static_cast<int>(
        std::count_if(w.begin(), w.end(), [](std::int16_t v) { return magnitude(v) > 16056; }));
  }

 private:
  BackwardExecutor executor_;
  std::vector<std::byte> memory_;
  Learner* learner_;
};

}  // namespace qcortex::test
