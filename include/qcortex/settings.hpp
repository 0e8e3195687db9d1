#pragma once

#include <cstdint>

#include "qcortex/fixed.hpp"
#include "qcortex/objective.hpp"

namespace qcortex {

inline constexpr int max_inputs = 1024;
inline constexpr int max_neurons = 2048;
inline constexpr std::uint32_t max_window = 100'000;

/// Patches arrive in this format, whatever the precision.
using SampleFormat = Fixed<16, 8>;
/// Weights are held and broadcast in this format. A narrower one leaves the low bits zero.
using WeightFormat = Fixed<16, 14>;
/// The copy of the weights with which `q8` responds.
using ByteWeightFormat = Fixed<8, 7>;

enum class Precision : std::uint8_t { q16, q8 };

enum class Decorrelation : std::uint8_t {
  constraint,  ///< the weights are kept orthonormal
  penalty      ///< the paper's term, which also allows more neurons than inputs
};

/// What a synapse does when its gradient changes sign, besides shrinking its step.
enum class Reversal : std::uint8_t {
  move,  ///< moves by the new step
  rest,  ///< stays, and forgets the sign (iRprop-)
  undo   ///< takes back its last move, and forgets the sign (Riedmiller and Braun)
};

struct Formats {
  Format input;
  Format response;
  Format drive;
  Format trace;
  Format weight;
  Format step;
  bool byte_weights;  ///< whether neurons respond with a ByteWeightFormat copy

  friend constexpr bool operator==(const Formats&, const Formats&) = default;
};

/// Everything that decides the result, apart from the stream. docs/arithmetic.md defines each.
struct Settings {
  std::uint16_t inputs;
  std::uint16_t neurons;
  std::uint32_t seed;
  Objective objective;
  Decorrelation decorrelation;
  Reversal reversal;
  bool adapt_polarity;   ///< lets a neuron turn to a sub-Gaussian source
  std::uint32_t window;  ///< the fewest patches in an update
  std::uint32_t anneal;  ///< updates over which the floor falls to `last_floor`
  Constant growth;
  Constant shrink;
  Constant first_step;
  Constant first_floor;
  Constant last_floor;
  Constant ceiling;
  Constant carry;           ///< the share of what a sign left out that stays in the trace
  Constant contrast_limit;  ///< longer patches are scaled down to this length
  Constant lambda;
  Formats formats;
  std::uint32_t fine;  ///< after `anneal`, updates until their patches double; 0 for no fine phase
  std::uint32_t rows;  ///< of a file that is shuffled and repeated; 0 for an endless stream

  friend constexpr bool operator==(const Settings&, const Settings&) = default;
};

/// The contrast limit that leaves patches as they are, short of overflowing a response.
inline constexpr Constant unlimited_contrast = ratio(255, 1);

Formats preset_formats(Precision precision, Objective objective);

inline constexpr std::uint32_t usual_fine = 12;

/// Settings that work on white input of this size.
Settings default_settings(int inputs, int neurons, Precision precision = Precision::q16,
                          Objective objective = Objective::cauchy,
                          Decorrelation decorrelation = Decorrelation::constraint,
                          std::uint32_t rows = 0);

/// Null if the core can run `settings`, else the reason why not.
const char* find_fault(const Settings& settings);

/// The floor under the steps at this age of the Schedule.
Constant step_floor(const Settings& settings, std::uint64_t age);

inline constexpr int dither_period = 64;
inline constexpr int dither_fraction = 7;

/// What the fine phase adds to the response to patch `position` of a window, in its last place.
constexpr std::int8_t dither_offset(int position) {
  int reversed = 0;
  for (int bit = 1; bit < dither_period; bit *= 2) reversed = 2 * reversed + (position & bit) / bit;
  return static_cast<std::int8_t>(2 * reversed + 1 - dither_period);
}

}  // namespace qcortex
