#include "host_tools/studies/comparison/tolerance.hpp"

#include <algorithm>
#include <cmath>

#include "host_tools/studies/comparison/lockstep.hpp"

namespace qcortex::host {
namespace {

/// What saturates part of the way through a sum can end anywhere.
constexpr Tolerance anything{std::numeric_limits<double>::infinity()};

/// The unit of one neuron's response to another's weights.
constexpr double overlap_unit = 0x1p-13;

Tolerance rounded_to(Format format, double more = 0) {
  return {.absolute = unit(format) + more, .reach = reach(format)};
}

/// The unit in which gradients are played back.
double voice_unit(const StageRecord& record) {
  return std::ldexp(1.0, WeightFormat::fraction - record.fraction(Stage::tangent));
}

/// The squares that neurons exchange are coarse, and an error in a response doubles in its square.
constexpr double squares_share = 0.15;

Tolerance penalty_tolerance(const Settings& settings, const StageRecord& record,
                            const Matrix& weights) {
  // The core holds a length to at least 1/4, and a neuron's own terms to 4.
  if (weights.rowwise().norm().minCoeff() < 0.25 ||
      record.values(Stage::gradient).cwiseAbs().maxCoeff() > 3) {
    return anything;
  }
  // The terms nearly cancel, so the error does not follow the size of the result.
  const double played = overlap_unit * std::sqrt(1.0 * settings.neurons / settings.inputs);
  const double own = overlap_unit / 16 + unit(settings.formats.trace) / settings.window;
  return {played + own / real(settings.lambda), 0.05};
}

}  // namespace

bool Tolerance::covers(const Matrix& fixed, const Matrix& exact) const {
  const double error = (fixed - exact.cwiseMin(reach).cwiseMax(-reach)).norm();
  return error <= absolute * std::sqrt(exact.size()) + relative * exact.norm();
}

Tolerance stage_tolerance(std::size_t index, const Settings& settings, const StageRecord& record,
                          const reference::State& before, const reference::State& after) {
  const Formats& f = settings.formats;
  if (index == inputs_index) return rounded_to(f.input, unit(SampleFormat::format));
  if (index == polarities_index) return {0};
  if (index == laterals_index) {
    // Each mean of products also holds the noise of those squares.
    const double noise = 0.1 / std::sqrt(settings.window);
    return {std::ldexp(1.0, -Learner::lateral_fraction) + noise, squares_share};
  }
  const bool constrained = settings.decorrelation == Decorrelation::constraint;
  const bool weights_saturated =
      after.counters.saturations.weights != before.counters.saturations.weights;
  switch (static_cast<Stage>(index - 1)) {
    case Stage::response: {
      const double bytes = unit(ByteWeightFormat::format) * std::sqrt(settings.inputs);
      return rounded_to(f.response, f.byte_weights ? bytes : 0);
    }
    case Stage::drive:
      if (settings.objective != Objective::squares) return rounded_to(f.drive);
      return {unit(f.drive) + 0x1p-6, squares_share, reach(f.drive)};
    case Stage::trace:
      if (after.counters.saturations.traces != before.counters.saturations.traces) return anything;
      return {has_whole_products(f) ? 0 : settings.window * unit(f.trace), 1e-6};
    case Stage::tangent:
      return {voice_unit(record) + unit(f.trace)};
    case Stage::gradient:
      return constrained ? Tolerance{voice_unit(record)}
                         : penalty_tolerance(settings, record, before.weights);
    case Stage::step:
      return {unit(f.step), 0.001, reach(f.step)};
    case Stage::moved:
      return weights_saturated ? anything : Tolerance{unit(f.weight), 0};
    case Stage::settled: {
      const auto rounds = 1 + after.counters.guard_rounds - before.counters.guard_rounds;
      // Many rounds pull apart weights that had collapsed, and magnify any error with them.
      if (weights_saturated || rounds > 4) return anything;
      // The factor that scales crowded weights down has only 8 bits.
      return {static_cast<double>(rounds) * (unit(f.weight) + overlap_unit),
              rounds > 1 ? 0x1p-7 : 0};
    }
    case Stage::carry:
      if (!constrained) return {0};
      return {.absolute = unit(f.trace) + voice_unit(record),
              .reach = largest(f.trace) * std::min(unit(f.trace), voice_unit(record))};
    case Stage::overlap:
    case Stage::settling:
      break;
  }
  return anything;
}

}  // namespace qcortex::host
