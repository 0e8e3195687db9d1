#include "qcortex/settings.hpp"

#include <algorithm>

#include "policy.hpp"

namespace qcortex {
namespace {

/// The defaults were tuned at this many inputs, and scale from there.
constexpr int tuned_inputs = 99;

/// The higher the power of a drive, the sooner a few strong patches drown the rest. The penalty
/// holds each response's variance to 1, and `skewness` lives on the strong ones.
std::uint32_t usual_contrast(Objective objective, bool constrained) {
  if (!constrained || objective == Objective::skewness) return 12;
  return objective == Objective::kurtosis ? 5 : 8;
}

bool within(Format format, int most_bits, int least_fraction, int most_fraction) {
  return format.bits >= 2 && format.bits <= most_bits && format.fraction >= least_fraction &&
         format.fraction <= most_fraction && format.rounding <= Rounding::stochastic;
}

/// A fault without its message.
struct Unspoken {
  [[gnu::always_inline]] Unspoken(const char* message) : found(message != nullptr) {}
  bool found;
};

template <class Fault>
Fault check(const Formats& f) {
  if (!within(f.input, 16, 0, 8)) return "inputs: 2-16 bits, 0-8 of them fraction";
  if (!within(f.response, 16, 0, 10)) return "responses: 2-16 bits, 0-10 of them fraction";
  if (!within(f.drive, 16, -12, 14)) return "drives: 2-16 bits, -12 to 14 of them fraction";
  if (!within(f.trace, 32, -8, f.input.fraction + f.drive.fraction)) {
    return "traces: 2-32 bits, fraction from -8 to that of inputs plus drives";
  }
  if (!within(f.weight, 16, std::max(0, f.weight.bits - 2), 14)) {
    return "weights: 2-16 bits, fraction from bits - 2 to 14";
  }
  if (!within(f.step, 16, 1, 14)) return "steps: 2-16 bits, 1-14 of them fraction";
  return nullptr;
}

template <class Fault>
Fault check(const Settings& s) {
  constexpr Constant one = ratio(1, 1);
  if (s.inputs < 1 || s.inputs > max_inputs) return "inputs must number 1 to 1024";
  if (s.neurons < 1 || s.neurons > max_neurons) return "neurons must number 1 to 2048";
  if (static_cast<int>(s.objective) >= objective_count ||
      s.decorrelation > Decorrelation::penalty || s.reversal > Reversal::undo) {
    return "unknown rule";
  }
  const bool constrained = s.decorrelation == Decorrelation::constraint;
  if (constrained && s.neurons > s.inputs) return "more neurons than inputs need the penalty";
  if (!constrained && (s.carry != 0 || s.adapt_polarity || s.fine != 0)) {
    return "the penalty has no carry, polarity or fine phase";
  }
  if (s.window < 1 || s.window > max_window) return "a window holds 1 to 100000 patches";
  if (s.fine > 10'000) return "fine is at most 10000 updates";
  if (s.growth < one || s.growth > 3 * one || s.shrink > one) {
    return "growth must be 1 to 3, and shrink 0 to 1";
  }
  if (s.last_floor > s.first_floor || s.first_floor > s.ceiling || s.first_step > s.ceiling ||
      s.ceiling > one / 2) {
    return "steps need last floor <= first floor <= ceiling <= 0.5, and first step <= ceiling";
  }
  if (s.carry > one / 2) return "the carry is at most 0.5";
  if (s.contrast_limit < one || s.contrast_limit > unlimited_contrast) {
    return "the contrast limit must be 1 to 255";
  }
  if (s.lambda < ratio(1, 1000)) return "lambda is at least 0.001";
  return check<Fault>(s.formats);
}

}  // namespace

Formats preset_formats(Precision precision, Objective objective) {
  const bool bytes = precision == Precision::q8;
  const Format input = bytes ? Format{8, 4} : SampleFormat::format;
  const Format drive = bytes ? definition(objective).drive_q8 : definition(objective).drive_q16;
  return {.input = input,
          .response = bytes ? Q8::response.format : Q16::response.format,
          .drive = drive,
          .trace = {32, static_cast<std::int8_t>(input.fraction + drive.fraction)},
          .weight = Q16::weight.format,
          .step = Q16::step.format,
          .byte_weights = bytes};
}

Settings default_settings(int inputs, int neurons, Precision precision, Objective objective,
                          Decorrelation decorrelation, std::uint32_t rows) {
  const ObjectiveDefinition& goal = definition(objective);
  const bool constrained = decorrelation == Decorrelation::constraint;
  const bool quick = constrained && goal.bounded;
  // sqrt(inputs / 99) with 8 fraction bits. Steps shrink by it, so that a move keeps its length.
  const std::uint32_t size =
      root((std::uint64_t{1} << 16) * std::clamp(inputs, 1, max_inputs) / tuned_inputs);
  // In ten-thousandths. Small networks would otherwise take steps that only add noise.
  const auto step = [&](std::uint32_t at_tuned_size, std::uint32_t most) {
    return std::min(ratio(at_tuned_size * 256, 10'000 * size), ratio(most, 10'000));
  };
  const std::uint32_t stretch = std::max<std::uint32_t>(size, 256);
  // Neurons per input, 1 to 4 with 8 fraction bits. A crowd needs a stronger penalty to keep apart,
  // and longer to settle under it.
  const std::uint64_t crowding = std::clamp(256 * neurons / std::max(inputs, 1), 256, 1024);
  // Shuffled rows need no long windows to outlast their order, and their fine phase is sure to
  // come.
  const bool file = quick && rows != 0;
  const std::uint32_t window =
      file ? std::max(256, 1000 * inputs / tuned_inputs)
           : (quick ? 1000 : 2000) * std::max(1, (inputs + tuned_inputs / 2) / tuned_inputs);
  const std::uint64_t anneal = file ? 184 : quick ? 240 : 300 * crowding / 256;
  Formats formats = preset_formats(precision, objective);
  if (objective == Objective::squares && constrained && formats.byte_weights) {
    // Each drive is a sum over the layer, so a byte must reach further in a wide one.
    for (int width = 40; width < neurons && width < max_neurons; width *= 2) {
      --formats.drive.fraction;
      --formats.trace.fraction;
    }
  }
  return {
      .inputs = static_cast<std::uint16_t>(inputs),
      .neurons = static_cast<std::uint16_t>(neurons),
      .seed = 1,
      .objective = objective,
      .decorrelation = decorrelation,
      .reversal = Reversal::move,
      .adapt_polarity = quick,
      .window = window,
      .anneal = static_cast<std::uint32_t>(anneal * stretch / 256),
      .growth = ratio(12, 10),
      .shrink = ratio(1, 2),
      .first_step = step(constrained ? 340 : 200, 400),
      .first_floor = step(constrained ? 340 : 200, 400),
      .last_floor = file ? std::min(step(34, 80), ratio(6, 5) / root(rows)) : step(17, 28),
      .ceiling = step(400, 500),
      .carry = constrained ? ratio(7, 16) : 0,
      .contrast_limit = ratio(usual_contrast(objective, constrained) * stretch, 256),
      .lambda = static_cast<Constant>(goal.lambda * crowding / std::min<std::uint32_t>(size, 256)),
      .formats = formats,
      .fine = constrained && inputs > 1 ? usual_fine : 0,
      .rows = rows};
}

const char* find_fault(const Settings& settings) { return check<const char*>(settings); }
bool is_sound(const Settings& settings) { return !check<Unspoken>(settings).found; }

}  // namespace qcortex
