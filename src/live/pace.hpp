#pragma once

#include <algorithm>
#include <cstdint>

#include "live/sizes.hpp"

namespace qcortex::QCORTEX_KERNEL::live {

/// How fast to learn. Rates fall as 1 / age, which averages all that was heard, and the age is cut
/// when the gradients show that the world has moved on.
class Pace {
 public:
  static constexpr std::int32_t least_memory = 16;  ///< windows
  static constexpr std::int32_t most_memory = 1 << 16;

  /// What a fallback keeps of it.
  struct Clock {
    std::int32_t age;     ///< in windows
    std::uint32_t phase;  ///< settling, locked or changed
  };

  Pace(const Sizes& sizes, std::uint32_t memory, Arena& arena)
      : sizes_(sizes),
        oldest_(memory == 0 ? most_memory
                            : static_cast<std::int32_t>(std::clamp<std::uint32_t>(
                                  memory >> sizes.window_bits, least_memory, most_memory))),
        recent_(arena.take<std::int16_t>(sizes.pairs())),
        epoch_(arena.take<std::int32_t>(sizes.pairs())),
        last_epoch_(arena.take<std::int16_t>(sizes.pairs())) {}

  const Clock& clock() const { return clock_; }
  std::int32_t age() const { return clock_.age; }
  bool locked() const { return clock_.phase == QCORTEX_LOCKED; }
  std::uint32_t changes() const { return changes_; }

  void grow_older() { clock_.age = std::min(clock_.age + 1, oldest_); }

  /// Forgets the evidence so far.
  void set(Clock clock) {
    clock_ = {std::min(clock.age, oldest_), clock.phase};
    std::fill_n(recent_, sizes_.pairs(), 0);
    std::fill_n(epoch_, sizes_.pairs(), 0);
    std::fill_n(last_epoch_, sizes_.pairs(), 0);
    epoch_length_ = evidence_ = 0;
  }

  /// For a change that is known without the gradients.
  void upset(std::int32_t oldest) {
    cut(0, oldest);
    unlock();
  }

  /// Takes a window's gradients, and their transpose. Until the layer is `white`, it stays young.
  void judge(const std::int16_t* gradients, const std::int16_t* mirrored, bool white) {
    const std::int32_t mature = std::min<std::int32_t>(128, oldest_);
    if (misfit(gradients, mirrored)) {
      cut(4, 3 * age() / 4);
      if (4 * age() <= mature) unlock();
    }
    if (lagging(gradients)) cut(48, 5 * age() / 8);
    if (!white && !locked()) cut(0, 64);
    if (age() >= mature) clock_.phase = QCORTEX_LOCKED;
  }

  bool transfer(Archive& archive) {
    const int pairs = sizes_.pairs();
    const auto wild = [&](std::int32_t sum) { return sum != saturate(sum, epoch_length_ << 14); };
    return archive.fields(clock_, changes_, epoch_length_, evidence_, usual_misfit_) &&
           usual_misfit_ >= 0 && usual_misfit_ <= 1 << 20 && sound(clock_) && epoch_length_ >= 0 &&
           epoch_length_ < longest_epoch && evidence_ >= 0 && evidence_ <= enough_evidence &&
           archive.row(recent_, pairs) && archive.row(epoch_, pairs) &&
           archive.row(last_epoch_, pairs) && std::none_of(epoch_, epoch_ + pairs, wild);
  }

  bool sound(Clock clock) const {
    return clock.age >= 0 && clock.age <= oldest_ && clock.phase <= QCORTEX_CHANGED;
  }

 private:
  static constexpr std::int32_t longest_epoch = 256;
  static constexpr std::int32_t enough_evidence = 8 << 8;

  void unlock() {
    if (!locked()) return;
    clock_.phase = QCORTEX_CHANGED;
    ++changes_;
  }

  void cut(std::int32_t least, std::int32_t to) {
    clock_.age = std::min(age(), std::max(least, to));
  }

  /// A sudden change: over about 8 windows, a neuron's squared correlations with the others add up
  /// to 1/2 more than usual. In slow signals they are usually large by chance.
  [[gnu::noinline]] bool misfit(const std::int16_t* gradients, const std::int16_t* mirrored) {
    const int neurons = sizes_.neurons;
    std::int16_t* recent = recent_;
    for (int k = 0, pairs = sizes_.pairs(); k < pairs; ++k) {
      recent[k] = static_cast<std::int16_t>(recent[k] +
                                            round_shift(gradients[k] + mirrored[k] - recent[k], 3));
    }
    // A white neuron has 2400 here. The quarter of that keeps a silent one from counting.
    std::int16_t inverse[QCORTEX_LIVE_MAX_CHANNELS];
    for (int n = 0; n < neurons; ++n) {
      inverse[n] =
          static_cast<std::int16_t>((1 << 20) / (magnitude(recent[n * neurons + n]) + 600));
    }
    std::int64_t total = 0;
    for (int n = 0; n < neurons; ++n, recent += neurons) {
      const auto term = [&](int j) {
        return (recent[j] * recent[j] >> 10) * std::int64_t{inverse[j]};
      };
      std::int64_t sum = -term(n);
      for (int j = 0; j < neurons; ++j) sum += term(j);
      total += sum * inverse[n];
    }
    const auto mean =
        static_cast<std::int32_t>(std::min<std::int64_t>(total >> 20, neurons << 12)) / neurons
        << 8;
    const bool unusual = mean > usual_misfit_ + (1 << 17);
    usual_misfit_ += (mean - usual_misfit_) >> 7;
    return unusual;
  }

  /// A slow change: the gradients of one epoch keep pointing the way of those before. Epochs
  /// lengthen with age, so that they outlast any correlation of the samples in time.
  [[gnu::noinline]] bool lagging(const std::int16_t* gradients) {
    const int neurons = sizes_.neurons;
    const int pairs = sizes_.pairs();
    std::int32_t* epoch = epoch_;
    for (int k = 0; k < pairs; ++k) epoch[k] += gradients[k];
    if (++epoch_length_ < std::clamp<std::int32_t>(age() / 4, 16, longest_epoch)) return false;
    epoch_length_ = 0;
    for (int n = 0; n < neurons; ++n) epoch[n * neurons + n] = 0;
    std::int64_t agreement = 0, squares = 0, last_squares = 0;
    for (int k = 0; k < pairs; ++k) {
      const std::int16_t now = saturate16(round_shift(epoch[k], 4));
      const std::int16_t last = last_epoch_[k];
      agreement += std::int32_t{now * last};
      squares += std::int32_t{now * now};
      last_squares += std::int32_t{last * last};
      last_epoch_[k] = now;
      epoch[k] = 0;
    }
    const std::int64_t lengths = std::int64_t{root(squares)} * root(last_squares) + 1;
    const auto cosine = static_cast<std::int32_t>(agreement * 256 / lengths);
    const std::int32_t by_chance = std::clamp<std::int32_t>(age() / 32, 32, 128);
    evidence_ = std::max<std::int32_t>(evidence_ + (pairs - neurons) * (cosine - by_chance), 0);
    if (evidence_ <= enough_evidence) return false;
    evidence_ = 0;
    return true;
  }

  const Sizes& sizes_;
  std::int32_t oldest_;
  Clock clock_{0, QCORTEX_SETTLING};
  std::uint32_t changes_ = 0;
  std::int32_t epoch_length_ = 0;
  std::int32_t evidence_ = 0;
  std::int32_t usual_misfit_ = 0;  ///< with 18 fraction bits
  std::int16_t* recent_;
  std::int32_t* epoch_;
  std::int16_t* last_epoch_;
};

}  // namespace qcortex::QCORTEX_KERNEL::live
