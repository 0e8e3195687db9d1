#pragma once

// The `squares` objective: minus the sum over pairs of the squared correlation coefficient of
// z = a^2 - 1. With c_ij = <z_i z_j>, neuron i's drive is -a_i sum_j L_ij z_j, where
//
//   L_ij = c_ij / (c_ii c_jj)   and   L_ii = -sum_j L_ij c_ij / c_ii   (j other than i)
//
// come from the window before. The neurons broadcast z, and each responds to it with its lateral
// weights L and accumulates it into its lateral trace c: the same two operations as for a patch.

#include <algorithm>
#include <cstdint>
#include <new>
#include <span>

#include "rule/population.hpp"

namespace qcortex::QCORTEX_KERNEL {

/// The format of z. Its range covers responses up to 32.
using SquareFormat = Fixed<14, 3>;

/// One neuron's lateral synapses.
class Lateral {
 public:
  Lateral(std::int16_t* weights, std::int32_t* trace, int neurons)
      : weights_(weights), trace_(trace, padded(neurons)), neurons_(neurons) {}

  std::int16_t weight(int other) const { return weights_[other]; }
  void forget_window() { trace_.clear(); }

  bool make_room(const std::int16_t* drives, int count, const Terms& terms) {
    return trace_.reserve(drives, count, terms);
  }

  int accumulate(std::int32_t drive, Patch squares, const Terms& terms, int /*position*/) {
    return trace_.add_saturating<false>(drive, squares, neurons_, terms, Random(0));
  }

  /// c_ii of neuron `self`, which it broadcasts. At least 1/16, since it is a divisor.
  std::int64_t variance(int self, std::uint32_t window) const {
    return std::max<std::int64_t>(covariance(self, window), 1 << (fraction - 4));
  }

  void learn(int self, const std::int64_t* variances, std::uint32_t window) {
    std::int64_t own = 0;
    for (int j = 0; j < neurons_; ++j) {
      const std::int64_t shared = j == self ? 0 : covariance(j, window);
      weights_[j] = saturate16((shared << 2 * fraction) / variances[j] / variances[self]);
      own -= weights_[j] * shared;  // 2^11 terms under 2^47
    }
    weights_[self] = saturate16(own / variances[self]);
    while (too_large()) {
      for (int j = 0; j < neurons_; ++j) weights_[j] /= 2;
    }
    trace_.clear();
  }

  bool transfer(Archive& archive) {
    return archive.row(weights_, neurons_) && !too_large() &&
           trace_.transfer(archive, neurons_, INT32_MAX);
  }

 private:
  static constexpr int fraction = Learner::lateral_fraction;

  /// Under 2^32, since z is under 2^13.
  std::int64_t covariance(int other, std::uint32_t window) const {
    return (std::int64_t{trace_.values()[other]} << (fraction - 2 * SquareFormat::fraction)) /
           window;
  }

  /// Why a lateral response cannot overflow: the magnitudes sum to 2^17 at most, and z < 2^13.
  bool too_large() const {
    std::int32_t total = 0;
    for (int j = 0; j < neurons_; ++j) total += magnitude(weights_[j]);
    return total > 1 << 17;
  }

  std::int16_t* weights_;
  Trace trace_;
  int neurons_;
};

/// Presents patches to neurons that hear each other's squares. Each needs all the others for every
/// patch, so one thread serves them all.
class Squares {
 public:
  /// Takes no memory for the other objectives.
  Squares(Population<General>& neurons, Arena& arena)
      : neurons_(neurons),
        size_(neurons.rule.settings.objective == Objective::squares ? neurons.size : 0),
        laterals_(arena.take<Lateral>(size_)),
        weights_(arena.take<std::int16_t>(size_ * padded(size_))),
        traces_(arena.take<std::int32_t>(size_ * padded(size_))),
        variances_(arena.take<std::int64_t>(size_)),
        responses_(arena.take<std::int16_t>(size_ * block)),
        squares_(arena.take<std::int16_t>(size_ * block)),
        by_patch_(arena.take<std::int16_t>(size_ * block)),
        drives_(arena.take<std::int16_t>(size_ * block)),
        memory_(active() ? Bus::Memory::take<std::int16_t>(arena, size_) : Bus::Memory{}) {}

  void build() {
    for (int n = 0; n < size_; ++n) {
      new (laterals_ + n) Lateral(weights_ + n * padded(size_), traces_ + n * padded(size_), size_);
    }
  }

  bool active() const { return size_ != 0; }
  std::span<Lateral> laterals() const { return {laterals_, laterals_ + size_}; }

  void hear(std::span<const Patch> patches, int position) {
    Bus bus(neurons_.first_bus().memory, 0, size_);
    bus.broadcast(
        patches, patches, neurons_.patch_audience(bus, position, INT16_MAX),
        [&](int n, int first, std::int32_t* sums, int count, std::int16_t* /*drives*/) {
          square(n, sums, count, position + first);
        },
        [&](int first, int count) { return exchange_squares(count, position + first); });
    neurons_.first_bus().saturations.traces += bus.saturations.traces;
    neurons_.count_broadcasts(patches.size(), size_);
  }

  void end_window() {
    const std::uint32_t window = neurons_.rule.settings.window;
    for (int n = 0; n < size_; ++n) variances_[n] = laterals_[n].variance(n, window);
    for (int n = 0; n < size_; ++n) laterals_[n].learn(n, variances_, window);
  }

 private:
  void square(int n, std::int32_t* sums, int count, int position) {
    std::int16_t* responses = responses_ + n * block;
    std::int16_t* squares = squares_ + n * block;
    neurons_.first_bus().saturations.responses +=
        neurons_[n].respond(sums, count, position, responses);
    const int fraction = neurons_.rule.formats.response.fraction;
    const std::int32_t loudest = saturate<std::int32_t>(32 << fraction, INT16_MAX);
    for (int p = 0; p < count; ++p) {
      const std::int32_t a = saturate<std::int32_t>(responses[p], loudest);
      squares[p] = static_cast<std::int16_t>(rescale(a * a, 2 * fraction - SquareFormat::fraction) -
                                             (1 << SquareFormat::fraction));
    }
    for (int p = 0; p < count; ++p) by_patch_[p * size_ + n] = squares[p];
  }

  /// Returns the drives.
  const std::int16_t* exchange_squares(int count, int position) {
    Patch rows[block];
    for (int p = 0; p < count; ++p) rows[p] = by_patch_ + p * size_;
    const std::span<const Patch> vectors(rows, count);
    const Terms terms{largest(SquareFormat{}), largest(SquareFormat{})};
    const Audience<std::int16_t, Lateral> audience{laterals_, weights_, traces_, size_, terms};
    Bus bus(memory_, 0, size_);
    bus.broadcast(vectors, vectors, audience,
                  [&](int n, int, const std::int32_t* sums, int, std::int16_t* lateral_drives) {
                    drive(n, sums, count, position);
                    std::copy_n(squares_ + n * block, count, lateral_drives);
                  });
    neurons_.first_bus().saturations.traces += bus.saturations.traces;
    return drives_;
  }

  void drive(int n, const std::int32_t* lateral_sums, int count, int position) {
    const Rule<General>& rule = neurons_.rule;
    // The lateral response has 6 fraction bits, or more if the drive needs them.
    const int fraction = std::max(6, rule.formats.drive.fraction - rule.formats.response.fraction);
    const int shift = Learner::lateral_fraction + SquareFormat::fraction - fraction;
    const std::int16_t* responses = responses_ + n * block;
    std::int16_t* drives = drives_ + n * block;
    neurons_.first_bus().saturations.drives += quantise(
        rule.formats.drive, fraction + rule.formats.response.fraction,
        rule.window_noise(Draw::drive, n).after(position), count,
        [=](int p) { return -responses[p] * saturate16(round_shift(lateral_sums[p], shift)); },
        [=](int p, std::int32_t raw) { drives[p] = static_cast<std::int16_t>(raw); });
    rule.show(Stage::drive, n, position, count, rule.formats.drive.fraction,
              [=](int p) { return drives[p]; });
  }

  Population<General>& neurons_;
  int size_;
  Lateral* laterals_;
  std::int16_t* weights_;
  std::int32_t* traces_;
  std::int64_t* variances_;
  std::int16_t* responses_;  // neurons x block, as are the squares and the drives
  std::int16_t* squares_;
  std::int16_t* by_patch_;  // the squares again, block x neurons
  std::int16_t* drives_;
  Bus::Memory memory_;
};

/// Stands in for Squares in the presets, which leave it out to save flash.
struct NoSquares {
  template <class Neurons>
  NoSquares(Neurons& /*neurons*/, Arena& /*arena*/) {}

  static void build() {}
  static void end_window() {}
  static std::span<Lateral> laterals() { return {}; }
};

}  // namespace qcortex::QCORTEX_KERNEL
