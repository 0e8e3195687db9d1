#include "host_tools/numerics/reference/rule.hpp"

#include <algorithm>
#include <array>
#include <cmath>
#include <utility>
#include <vector>

#include "host_tools/numerics/linalg/product.hpp"
#include "host_tools/numerics/linalg/widest.hpp"
#include "host_tools/numerics/reference/objectives.hpp"

namespace qcortex::host::reference {
namespace {

constexpr Eigen::Index sampled_for_shape = 128;

double real(Constant constant) { return constant / double{1 << constant_fraction}; }

}  // namespace

Rule::Rule(const Settings& settings, State start, int threads, Watcher watcher)
    : settings_(settings),
      state_(std::move(start)),
      threads_(threads),
      watcher_(std::move(watcher)) {}

void Rule::present(std::span<const float> patch) {
  const auto position = static_cast<Eigen::Index>(state_.counters.patches++ % settings_.window);
  const Eigen::Index slot = position % State::block;
  auto x = state_.waiting.row(slot);
  fill(x.data(), x.size(), [=](Eigen::Index i) { return patch[i]; });
  // Single precision is quicker to show that a patch is well under the limit, as most are.
  const double limit = real(settings_.contrast_limit);
  if (Eigen::Map<const Eigen::VectorXf>(patch.data(), x.size()).norm() > 0.99 * limit) {
    x *= std::min(limit / x.norm(), 1.0);
  }

  if (position == 0) state_.first_patch = x;
  state_.moved =
      position > 0 &&
      (state_.moved || (x.transpose() - state_.first_patch).cwiseAbs().maxCoeff() > 0.25);

  const bool window_ends = position + 1 == settings_.window;
  if (slot + 1 == State::block) {
    hear(state_.waiting, position - slot);
  } else if (window_ends) {
    hear(state_.waiting.topRows(slot + 1), position - slot);
  }
  if (window_ends) end_window();
}

void Rule::hear(const Matrix& patches, Eigen::Index position) {
  if (position == 0 || by_input_.size() == 0) by_input_ = state_.weights.transpose();
  Matrix responses = product(patches, by_input_, threads_);
  if (position == 0) {
    const Eigen::ArrayXXd sampled = responses.topRows(std::min(sampled_for_shape, responses.rows()))
                                        .array()
                                        .min(127.0 / 32)
                                        .max(-127.0 / 32);
    state_.window_shape.col(0) = sampled.square().colwise().sum();
    state_.window_shape.col(1) = sampled.cube().colwise().sum();
    state_.window_shape.col(2) = sampled.square().square().colwise().sum();
  }
  if (shaped()) responses *= state_.gains.asDiagonal();
  show(Stage::response, responses);
  Matrix drive = drives(std::move(responses));
  show(Stage::drive, drive);
  state_.traces += product(drive.transpose(), patches, threads_);
}

Matrix Rule::drives(Matrix responses) {
  if (settings_.objective == Objective::squares) {
    const Matrix squares = excess_squares(responses);
    state_.lateral_traces += gram(squares, threads_);
    return lateral_drives(responses, squares, state_.lateral_weights);
  }
  std::vector<Eigen::Index> flat;
  for (Eigen::Index n = 0; shaped() && n < responses.cols(); ++n) {
    if (state_.polarity(n) < 0) flat.push_back(n);
  }
  const Matrix cubic = 3.0 / 16 * responses(Eigen::all, flat).array().min(2.25).max(-2.25).cube();
  Matrix drive = pointwise_drives(settings_.objective, std::move(responses));
  drive(Eigen::all, flat) = cubic;
  return drive;
}

void Rule::end_window() {
  Schedule& schedule = state_.schedule;
  if (!state_.moved && settings_.window > 1) {
    state_.traces.setZero();
    schedule.waited = 0;
    ++state_.counters.still_windows;
  } else {
    if (settings_.objective == Objective::squares) {
      state_.lateral_weights = lateral_weights(state_.lateral_traces / settings_.window);
    }
    if (settings_.adapt_polarity) {
      const double kept = 1 - 1.0 / (schedule.age < settings_.anneal ? 16 : 64);
      state_.long_run_shape = kept * state_.long_run_shape + state_.window_shape;
      state_.sampled =
          kept * state_.sampled.array() + std::min<double>(sampled_for_shape, settings_.window);
    }
    if (++schedule.waited >= schedule.span) update();
  }
  state_.lateral_traces.setZero();
}

void Rule::update() {
  show(Stage::trace, state_.traces);
  if (settings_.decorrelation == Decorrelation::constraint) {
    update_under_constraint();
  } else {
    update_under_penalty();
  }
  show(Stage::settled, state_.weights);
  show(Stage::carry, state_.traces);
  ++state_.counters.updates;
}

/// Advances the schedule, and lets each neuron choose its kind.
void Rule::judge(double longest_gradient) {
  constexpr double one = 1 << shape_fraction;
  const Eigen::ArrayXd squares = state_.long_run_shape.col(0).cwiseMax(1.0 / 32);
  const Eigen::ArrayXd count = state_.sampled;
  Eigen::ArrayXd excess =
      (state_.long_run_shape.col(2).array() * count / squares.square()).min(16) - 3;
  if (settings_.rows != 0 && settings_.contrast_limit == unlimited_contrast) {
    excess = (squares < 0.625 * count).select(excess.max(1), excess);
  }
  const Eigen::ArrayXd squared_skewness =
      state_.long_run_shape.col(1).array().square() * count / squares.cube();
  const auto judged = count >= 4 * sampled_for_shape;

  Schedule& schedule = state_.schedule;
  const double raw = std::ldexp(longest_gradient, settings_.formats.trace.fraction);
  Survey survey{.gradient_bits = std::ilogb(std::max(raw, 128.0)) + 1};
  for (Eigen::Index n = 0; n < excess.size(); ++n) {
    if (judged(n)) schedule.count(survey, static_cast<std::int32_t>(std::floor(excess(n) * one)));
    if (state_.steps.row(n).mean() > real(schedule.restless_step(settings_))) ++survey.restless;
  }
  schedule.advance(settings_, survey);
  for (Eigen::Index n = 0; n < excess.size(); ++n) {
    if (!judged(n)) continue;
    const bool flat = excess(n) < schedule.flat_below(state_.polarity(n) < 0) / one;
    state_.polarity(n) = flat ? -1 : 1;
    state_.gains(n) =
        flat || excess(n) > schedule.mild_below(settings_) / one + 2 * squared_skewness(n) ? 1
                                                                                           : 0.5;
  }
}

bool Rule::shaped() const {
  return settings_.adapt_polarity && definition(settings_.objective).bounded;
}

/// What turns each neuron's trace into the gradient that it climbs.
Vector Rule::trace_factors() const {
  return (state_.polarity.array() < 0).select(shaped() ? -2.0 : -1.0, state_.polarity);
}

void Rule::update_under_constraint() {
  const Matrix& weights = state_.weights;
  Matrix tangent = trace_factors().asDiagonal() * without_radial_part(state_.traces, weights);
  show(Stage::tangent, tangent);
  Matrix gradient =
      tangent - product(product(weights, tangent.transpose(), threads_), weights, threads_);
  step(gradient);
  settle();
  judge(tangent.rowwise().norm().maxCoeff());
  const Vector spent = 1.5 * gradient.cwiseAbs().rowwise().mean();
  state_.traces = Vector(real(settings_.carry) * trace_factors().cwiseInverse()).asDiagonal() *
                  (gradient - spent.asDiagonal() * gradient.cwiseSign());
}

void Rule::update_under_penalty() {
  const double lambda = real(settings_.lambda);
  Matrix gradient =
      gradient_from_traces(settings_.objective, state_.weights, state_.traces / settings_.window) +
      penalty_gradient(state_.weights, lambda);
  // The core's scale, which leaves the signs alone.
  const Vector scale = state_.weights.rowwise().norm() / (4 * lambda);
  gradient.array().colwise() *= scale.array();
  step(gradient);
  state_.schedule.advance(settings_, {});
  state_.traces.setZero();
}

void Rule::step(Matrix& gradient) {
  show(Stage::gradient, gradient);
  const double floor = real(step_floor(settings_, state_.schedule.age));
  // By agreement: opposite, none, same.
  const std::array factors{real(settings_.shrink), 1.0, real(settings_.growth)};
  for (Eigen::Index i = 0; i < gradient.size(); ++i) {
    const int sign = static_cast<int>(gradient(i) > 0) - static_cast<int>(gradient(i) < 0);
    const int agreement = sign * static_cast<int>(state_.last_signs(i));
    const double old_step = state_.steps(i);
    state_.steps(i) =
        std::min(std::max(old_step * factors[agreement + 1], floor), real(settings_.ceiling));
    if (settings_.reversal == Reversal::move || agreement >= 0) {
      state_.weights(i) += sign * state_.steps(i);
      state_.last_signs(i) = sign;
    } else {
      if (settings_.reversal == Reversal::undo) state_.weights(i) += sign * old_step;
      state_.last_signs(i) = 0;
    }
  }
  show(Stage::step, state_.steps);
  show(Stage::moved, state_.weights);
}

void Rule::settle() {
  const double tolerance = state_.schedule.age + 1.0 >= settings_.anneal ? 1.0 / 16 : 1.0 / 2;
  Matrix& weights = state_.weights;
  for (int round = 0; round < 24; ++round) {
    Matrix overlaps = product(weights, weights.transpose(), threads_);
    overlaps.diagonal().array() -= 1;
    const bool near = overlaps.rowwise().norm().maxCoeff() <= tolerance;
    const double row_sum = overlaps.cwiseAbs().rowwise().sum().maxCoeff() + 1;
    if (!near && round == 0 && row_sum > 2.5) {
      weights *= std::sqrt(2.5 / row_sum);
    } else {
      weights -= product(overlaps, weights, threads_) / 2;
    }
    if (near) return;
    ++state_.counters.guard_rounds;
  }
}

void Rule::show(Stage stage, Matrix& values) const {
  if (watcher_) watcher_(stage, values);
}

}  // namespace qcortex::host::reference
