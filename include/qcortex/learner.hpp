#pragma once

#include <cstdint>
#include <span>

#include "qcortex/archive.hpp"
#include "qcortex/schedule.hpp"
#include "qcortex/settings.hpp"

namespace qcortex {

/// One value per input, as `Learner::admit` leaves them. The overflow proofs rest on that.
using Patch = const std::int16_t*;

struct Saturations {
  std::uint64_t responses;
  std::uint64_t drives;  ///< of `squares`; a table's entries saturate once, when it is built
  std::uint64_t traces;
  std::uint64_t weights;
};

struct Counters {
  std::uint64_t patches;
  std::uint64_t updates;
  std::uint64_t still_windows;  ///< windows in which the input stood still: nothing was changed
  std::uint64_t guard_rounds;   ///< rounds of settling beyond one per update
  std::uint64_t broadcasts;     ///< vectors that the neurons heard: patches and playback
  std::uint64_t multiply_accumulates;
  Saturations saturations;
};

/// Raw values: the weight in WeightFormat, the step and the trace in their own formats.
struct Synapse {
  std::int16_t weight;
  std::int16_t step;
  std::int8_t last_sign;
  std::int32_t trace;
};

/// The source that a neuron seeks. Under a bounded objective each kind has the drive that suits it.
enum class Kind : std::uint8_t {
  sparse,  ///< the objective's own drive
  flat,    ///< sub-Gaussian, such as mains hum: it descends a^4, or an unbounded objective
  mild     ///< barely sparse, or skewed: it responds at half gain, which widens the drive
};

/// Sums over a sample of a neuron's responses.
struct Moments {
  static constexpr int fraction = 5;  ///< of the squares; cubes and fourths have twice as many

  std::uint32_t count;
  std::uint32_t squares;
  std::int32_t cubes;
  std::uint32_t fourths;
};

enum class Use : std::uint8_t {
  learning,  ///< with the contrast limit
  encoding   ///< without it, so that responses are linear
};

/// A layer of neurons, in memory that the caller provides. An Engine makes one.
class Learner {
 public:
  /// Lateral weights have this many fraction bits.
  static constexpr int lateral_fraction = 12;

  virtual const Settings& settings() const = 0;
  virtual const Counters& counters() const = 0;
  virtual const Schedule& schedule() const = 0;

  /// Starts from seeded random orthonormal weights.
  virtual void randomise() = 0;
  /// Starts from neurons x inputs raw values in WeightFormat.
  virtual void set_weights(const std::int16_t* weights) = 0;

  /// Turns one value per input from SampleFormat into a Patch, in place. Returns how many
  /// saturated. Any thread may call it at any time.
  virtual int admit(std::int16_t* samples, Use use) const = 0;

  /// Learns. The result does not depend on how the stream is cut into calls.
  virtual void present(std::span<const Patch> patches) = 0;

  /// Writes patches x neurons responses without learning. They are exact: their fraction bits
  /// are those of WeightFormat and of the input format together.
  virtual void respond(std::span<const Patch> patches, std::int32_t* responses) = 0;

  /// A neuron's place among those responses, or ~place if it is negated there. Learning ignores it.
  virtual int output(int neuron) const = 0;
  virtual void set_output(int neuron, int output) = 0;

  virtual Synapse synapse(int neuron, int input) const = 0;
  /// 1 while the neuron seeks a sparse source, -1 while it seeks a sub-Gaussian one.
  int polarity(int neuron) const { return kind(neuron) == Kind::flat ? -1 : 1; }
  virtual Kind kind(int neuron) const = 0;
  /// Over the last 16 windows or so, and 64 once the floor has fallen.
  virtual const Moments& moments(int neuron) const = 0;
  /// Zero unless the objective is `squares`.
  virtual std::int32_t lateral_weight(int neuron, int other) const = 0;

  /// Saves or loads the state, for checkpoint.hpp. False if the archive failed, or if it gave a
  /// state that the rule cannot reach: start afresh before presenting anything.
  virtual bool transfer(Archive& archive) = 0;

 protected:
  ~Learner() = default;
};

}  // namespace qcortex
