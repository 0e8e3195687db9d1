#pragma once

#include <algorithm>
#include <cstdint>

#include "kernels/kernel.hpp"
#include "qcortex/learner.hpp"
#include "qcortex/observer.hpp"
#include "qcortex/schedule.hpp"
#include "rule/arena.hpp"

namespace qcortex::QCORTEX_KERNEL {

/// Why no response overflows: a neuron's weights are never longer than sqrt(3), or 1.86 as
/// bytes, which is under 0.93 x 2^15 raw. Nothing that is broadcast is longer than 2^16 raw. By
/// Cauchy-Schwarz every partial sum stays under 0.93 x 2^31, which leaves 2^27 for rounding.
inline constexpr std::int64_t longest_weights_squared = std::int64_t{3} << 28;

/// The fraction bits of a product of two weights.
inline constexpr int wide_fraction = 2 * WeightFormat::fraction;
/// The fraction bits of one neuron's response to another's weights, which is within +-3.
inline constexpr int overlap_fraction = 13;

/// Each use of random numbers has its own sequence.
enum class Draw : std::uint32_t { start, input, response, drive, trace, weight, step };

/// What all neurons know alike: the settings, the drive table and the time.
template <class Policy>
class Rule {
 public:
  using Operand = OperandFor<Policy>;

  Rule(const Settings& given, Arena& arena, Observer* observer)
      : settings(given),
        formats(given.formats),
        shaped(given.adapt_polarity && definition(given.objective).bounded),
        entries_(arena.take<Operand>(std::size_t{1} << formats.response.bits)),
        observer_(observer) {}

  void build_table() {
    const Formats& f = settings.formats;
    const std::int32_t limit = largest(f.response);
    Operand* centre = entries_ + limit + 1;
    table = {centre, 0, true};
    if (formats.response.rounding == Rounding::nearest && !observed()) {
      for (int k = 0; k <= static_cast<int>(Kind::mild); ++k) {
        const auto kind = static_cast<Kind>(k);
        if (!cubic(kind))
          look_up_shifts_[k] = static_cast<std::uint8_t>(sum_fraction(kind) - f.response.fraction);
      }
    }
    if (definition(settings.objective).slope == nullptr) return;
    for (std::int32_t response = -limit; response <= limit; ++response) {
      const std::int32_t drive = drive_for(settings.objective, response, f.response, f.drive);
      centre[response] = static_cast<Operand>(drive);
      table.peak = std::max(table.peak, magnitude(drive));
      table.odd = table.odd && (response < 0 || drive == -centre[-response]);
    }
  }

  /// No neuron's drive is larger.
  std::int32_t drive_peak() const { return shaped ? largest(settings.formats.drive) : table.peak; }

  int inputs() const { return settings.inputs; }
  int stride() const { return padded(settings.inputs); }

  /// The fraction bits of the sums with which neurons respond to patches.
  int sum_fraction() const {
    return settings.formats.input.fraction +
           (sizeof(Operand) == 1 ? ByteWeightFormat::fraction : WeightFormat::fraction);
  }

  /// Whether the drive of a neuron of this kind is a cube, and not the table's.
  bool cubic(Kind kind) const { return shaped && kind == Kind::flat; }

  /// Reading its sums with one more fraction bit halves a mild neuron's gain.
  int sum_fraction(Kind kind) const {
    return sum_fraction() + (shaped && kind == Kind::mild ? 1 : 0);
  }

  /// The bits that the kernel's `look_up` drops for a neuron of this kind, or 0 if it cannot serve.
  int look_up_shift(Kind kind) const { return look_up_shifts_[static_cast<int>(kind)]; }

  Random noise(Draw draw, std::uint32_t label) const {
    return Random(settings.seed).fork(static_cast<std::uint32_t>(draw)).fork(label);
  }

  /// The noise of one neuron in the current window.
  Random window_noise(Draw draw, int neuron) const { return noise(draw, windows).fork(neuron); }

  bool observed() const { return Policy::general && observer_ != nullptr; }

  /// Shows `value(0)` to `value(count - 1)` to the observer, if there is one.
  template <class Value>
  void show(Stage stage, int neuron, int first, int count, int fraction, Value value) const {
    if (!observed()) return;
    for (int done = 0; done < count; done += block) {
      std::int32_t raw[block];
      const int part = std::min(block, count - done);
      for (int i = 0; i < part; ++i) raw[i] = value(done + i);
      observer_->see(stage, neuron, first + done, raw, part, fraction);
    }
  }

  void note(Event event) const {
    if (observed()) observer_->note(event);
  }

  const Settings settings;
  const Policy formats;
  const bool shaped;  ///< whether a neuron's Kind sets its drive, besides its polarity
  Schedule schedule;
  DriveTable<Operand> table{};
  int sensed = 0;             ///< how many of a window's patches are listened to or dithered
  std::uint32_t windows = 0;  ///< how many have ended

 private:
  std::uint8_t look_up_shifts_[3]{};
  Operand* entries_;
  Observer* observer_;
};

}  // namespace qcortex::QCORTEX_KERNEL
