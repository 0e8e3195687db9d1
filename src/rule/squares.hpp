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

/// One neuron's lateral synapses. Its own weight grows with the layer, so all share an exponent.
class Lateral {
 public:
  Lateral(std::int16_t* weights, std::int32_t* trace, int neurons)
      : weights_(weights),
        trace_(trace, padded(neurons)),
        neurons_(static_cast<std::int16_t>(neurons)) {}

  std::int32_t weight(int other) const { return weights_[other] << exponent_; }
  int exponent() const { return exponent_; }
  void forget_window() { trace_.clear(); }

  bool make_room(const std::int16_t* drives, int count, std::int32_t total, const Terms& terms) {
    return trace_.reserve(drives, count, total, terms);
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
    own /= variances[self];
    for (exponent_ = 0;; own /= 2) {
      weights_[self] = saturate16(own);
      if (weights_[self] == own && !too_large()) break;
      for (int j = 0; j < neurons_; ++j) weights_[j] /= 2;
      if (exponent_ < largest_exponent) ++exponent_;
    }
    trace_.clear();
  }

  bool transfer(Archive& archive) {
    if (archive.version < 3) exponent_ = 0;
    return archive.row(weights_, neurons_) && !too_large() &&
           trace_.transfer(archive, neurons_, INT32_MAX) &&
           (archive.version < 3 || archive.fields(exponent_)) && exponent_ <= largest_exponent;
  }

 private:
  static constexpr int fraction = Learner::lateral_fraction;
  static constexpr int largest_exponent = 8;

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
  std::int16_t neurons_;
  std::uint8_t exponent_ = 0;
};

/// Presents patches to neurons that hear each other's squares. Each needs all the others for every
/// patch, so the buses wait for each other within each block.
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
        activity_(arena.take<std::int16_t>(size_ * block)),
        squares_(arena.take<std::int16_t>(size_ * block)),
        by_patch_(arena.take<std::int16_t>(size_ * block)) {}

  void build() {
    for (int n = 0; n < size_; ++n) {
      new (laterals_ + n) Lateral(weights_ + n * padded(size_), traces_ + n * padded(size_), size_);
    }
  }

  bool active() const { return size_ != 0; }
  std::span<Lateral> laterals() const { return {laterals_, laterals_ + size_}; }

  void hear(std::span<const Patch> patches, int position, bool worth_sharing) {
    in_runs(0, static_cast<int>(patches.size()), block, [&](int first, int count) {
      const auto part = patches.subspan(first, count);
      neurons_.on_buses([&](Bus& bus) { respond(bus, part, position + first); }, worth_sharing);
      neurons_.on_buses([&](Bus& bus) { gather_squares(bus, count); }, worth_sharing);
      neurons_.on_buses([&](Bus& bus) { accumulate(bus, part, position + first); }, worth_sharing);
    });
    neurons_.count_broadcasts(patches.size(), size_);
  }

  void end_window() {
    if (!active()) return;
    const std::uint32_t window = neurons_.rule.settings.window;
    for (int n = 0; n < size_; ++n) variances_[n] = laterals_[n].variance(n, window);
    neurons_.on_buses([&](Bus& bus) {
      for (int n = bus.begin; n < bus.end; ++n) laterals_[n].learn(n, variances_, window);
    });
  }

 private:
  /// Each neuron responds to the patches, and squares its responses.
  void respond(Bus& bus, std::span<const Patch> patches, int position) {
    const int count = static_cast<int>(patches.size());
    const int fraction = neurons_.rule.formats.response.fraction;
    const std::int32_t loudest = saturate<std::int32_t>(32 << fraction, INT16_MAX);
    const auto square = [=, this, &bus](int n, std::int32_t* sums) {
      std::int16_t* responses = activity_ + n * block;
      std::int16_t* squares = squares_ + n * block;
      bus.saturations.responses += neurons_[n].respond(sums, count, position, responses);
      sweep(count, [=](int p) {
        const std::int32_t a = saturate<std::int32_t>(responses[p], loudest);
        const std::int32_t squared = rescale(a * a, 2 * fraction - SquareFormat::fraction);
        squares[p] = static_cast<std::int16_t>(squared - (1 << SquareFormat::fraction));
      });
    };
    bus.respond(patches, neurons_.patch_audience(bus, position), square);
  }

  /// Lays out the squares as a vector for each patch. Here a bus takes its share of the patches,
  /// not of the neurons, so that no two write into the same vector.
  void gather_squares(const Bus& bus, int count) {
    const int size = size_;
    for (int p = count * bus.begin / size; p < count * bus.end / size; ++p) {
      std::int16_t* vector = by_patch_ + p * size;
      for (int n = 0; n < size; ++n) vector[n] = squares_[n * block + p];
    }
  }

  /// Each neuron hears all the squares, which gives its drives, and accumulates the patches.
  void accumulate(Bus& bus, std::span<const Patch> patches, int position) {
    const int count = static_cast<int>(patches.size());
    Patch rows[block];
    for (int p = 0; p < count; ++p) rows[p] = by_patch_ + p * size_;
    const std::span<const Patch> vectors(rows, count);
    const Terms terms{largest(SquareFormat{})};
    const Audience<std::int16_t, Lateral> audience{laterals_, weights_, traces_, size_, terms};
    bus.broadcast(vectors, vectors, audience,
                  [&](const Lateral& lateral, int, const std::int32_t* sums, int,
                      std::int16_t* lateral_drives) {
                    const auto n = static_cast<int>(&lateral - laterals_);
                    bus.saturations.drives += drive(n, sums, count, position);
                    std::copy_n(squares_ + n * block, count, lateral_drives);
                    return count * largest(SquareFormat{});
                  });
    bus.accumulate(patches, neurons_.patch_audience(bus, position), activity_);
  }

  /// Turns neuron n's responses into drives, and returns how many saturated.
  int drive(int n, const std::int32_t* lateral_sums, int count, int position) {
    const Rule<General>& rule = neurons_.rule;
    // The lateral response shares the weights' exponent, unless the drive needs more fraction bits.
    const int exponent = laterals_[n].exponent();
    const int fraction =
        std::max(6 - exponent, rule.formats.drive.fraction - rule.formats.response.fraction);
    const int held = Learner::lateral_fraction - exponent;
    const int shift = std::max(held + SquareFormat::fraction - fraction, 1);
    std::int16_t* row = activity_ + n * block;
    const int saturated = quantise(
        rule.formats.drive, fraction + rule.formats.response.fraction,
        rule.window_noise(Draw::drive, n).after(position), count,
        [=](int p) { return -row[p] * saturate16(round_shift(lateral_sums[p], shift)); },
        [=](int p, std::int32_t raw) { row[p] = static_cast<std::int16_t>(raw); });
    rule.show(Stage::drive, n, position, count, rule.formats.drive.fraction,
              [=](int p) { return row[p]; });
    return saturated;
  }

  Population<General>& neurons_;
  int size_;
  Lateral* laterals_;
  std::int16_t* weights_;
  std::int32_t* traces_;
  std::int64_t* variances_;
  std::int16_t* activity_;  // neurons x block: the responses, and then the drives
  std::int16_t* squares_;   // neurons x block
  std::int16_t* by_patch_;  // the squares again, block x neurons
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
