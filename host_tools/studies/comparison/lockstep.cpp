#include "host_tools/studies/comparison/lockstep.hpp"

#include <algorithm>
#include <cmath>
#include <limits>

#include "host_tools/device/golden/watched_learner.hpp"
#include "host_tools/numerics/reference/rule.hpp"
#include "host_tools/studies/comparison/formats.hpp"
#include "host_tools/studies/comparison/tolerance.hpp"

namespace qcortex::host {
namespace {

/// Real values for each of `lockstep_stages`. One that was not reached is empty.
using StageValues = std::array<Matrix, lockstep_stages.size()>;

constexpr std::size_t inputs_index = 0;
constexpr std::size_t polarities_index = lockstep_stages.size() - 2;
constexpr std::size_t laterals_index = lockstep_stages.size() - 1;

/// Runs one window in the reference, and collects its stages.
class Replay {
 public:
  /// With a `guide`, each stage starts from the guide's stage before it.
  Replay(const Settings& settings, const reference::State& start, const StageValues* guide)
      : rule_(settings, start, 1, [this](Stage stage, Matrix& values) { watch(stage, values); }),
        guide_(guide) {
    seen_[inputs_index].resize(settings.window, settings.inputs);
    seen_[lockstep_index(Stage::response)].resize(settings.window, settings.neurons);
    seen_[lockstep_index(Stage::drive)].resize(settings.window, settings.neurons);
  }

  StageValues run(const Rows& patches) && {
    for (const auto patch : patches.rowwise()) {
      rule_.present({patch.data(), static_cast<std::size_t>(patch.size())});
    }
    seen_[polarities_index] = rule_.state().polarity;
    seen_[laterals_index] = rule_.state().lateral_weights;
    return std::move(seen_);
  }

 private:
  void watch(Stage stage, Matrix& values) {
    const std::size_t index = lockstep_index(stage);
    if (stage < Stage::trace) {
      const Eigen::Index count = values.rows();
      seen_[inputs_index].middleRows(heard_, count) = rule_.state().waiting.topRows(count);
      seen_[index].middleRows(heard_, count) = values;
      if (guide_ != nullptr) values = (*guide_)[index].middleRows(heard_, count);
      if (stage == Stage::drive) heard_ += count;
      return;
    }
    if (guide_ != nullptr && stage == Stage::moved) {
      // The reference has moved by its own steps before it shows them.
      constexpr std::size_t steps = lockstep_index(Stage::step);
      values += rule_.state().last_signs.cwiseProduct((*guide_)[steps] - seen_[steps]);
    }
    seen_[index] = values;
    if (guide_ != nullptr) values = (*guide_)[index];
  }

  reference::Rule rule_;
  const StageValues* guide_;
  StageValues seen_;
  Eigen::Index heard_ = 0;
};

class LockstepRun {
 public:
  LockstepRun(const Settings& settings, Feed& feed, int kernel)
      : settings_(settings), watched_(settings, feed, kernel) {
    for (std::size_t i = 0; i < quantities.size(); ++i) {
      result_.ranges[i].format = settings.formats.*quantities[i].format;
    }
  }

  void skip_window() { watched_.learn_window(); }

  bool update_is_due() const {
    const Schedule& schedule = watched_.learner()->schedule();
    return schedule.waited + 1 >= schedule.span;
  }

  /// False if the window ended with no update to compare.
  bool compare_window(std::uint64_t window) {
    const reference::State start(*watched_.learner());
    watched_.learn_window();
    if (!watched_.stages().reached(Stage::settled)) return false;
    const reference::State end(*watched_.learner());
    const StageValues fixed = core_values(end);

    Settings rule = settings_;
    const StageValues alone = Replay(rule, start, nullptr).run(watched_.patches());
    rule.contrast_limit = std::numeric_limits<Constant>::max();
    StageValues guided = Replay(rule, start, &fixed).run(fixed[inputs_index].cast<float>());
    guided[inputs_index] = alone[inputs_index];
    constexpr std::size_t gradients = lockstep_index(Stage::gradient);
    // A window can be still to the reference alone, if it is at the very edge of the test.
    if (alone[gradients].size() == 0 || guided[gradients].size() == 0) return false;

    const auto agree = fixed[gradients].array().sign() == alone[gradients].array().sign();
    WindowAgreement agreement{window, agree.cast<double>().mean(), {}};
    agreement.decibels.fill(std::numeric_limits<double>::quiet_NaN());
    for (std::size_t index = 0; index < fixed.size(); ++index) {
      if (fixed[index].size() == 0) continue;
      const Discrepancy accumulated(fixed[index], alone[index]);
      agreement.decibels[index] = accumulated.decibels();
      StageAgreement& stage = result_.stages[index];
      stage.accumulated += accumulated;
      stage.own += Discrepancy(fixed[index], guided[index]);
      ++stage.windows;
      if (const Tolerance allowed = tolerance(index, start, end); std::isinf(allowed.absolute)) {
        ++stage.unbounded;
      } else if (!allowed.covers(fixed[index], guided[index])) {
        ++stage.unexplained;
      }
    }
    result_.windows.push_back(agreement);
    for (std::size_t i = 0; i < quantities.size(); ++i) {
      result_.ranges[i].add(guided[signal_stages[i]]);
    }

    constexpr std::size_t moved = lockstep_index(Stage::moved);
    const auto asked = end.last_signs.array() != 0;
    moves_ += asked.count();
    lost_moves_ += (asked && fixed[moved].array() == start.weights.array()).count();
    return true;
  }

  Lockstep finish() && {
    result_.weights = reference::State(*watched_.learner()).weights;
    result_.lost_moves = moves_ == 0 ? 0 : 1.0 * lost_moves_ / moves_;
    return std::move(result_);
  }

 private:
  StageValues core_values(const reference::State& end) const {
    StageValues values;
    values[inputs_index] = watched_.inputs().cast<double>() * unit(settings_.formats.input);
    for (std::size_t index = 0; index < stage_count; ++index) {
      const auto stage = static_cast<Stage>(index);
      if (!watched_.stages().reached(stage)) continue;
      values[lockstep_index(stage)] = watched_.stages().values(stage);
    }
    if (settings_.adapt_polarity) values[polarities_index] = end.polarity;
    values[laterals_index] = end.lateral_weights;
    return values;
  }

  Tolerance tolerance(std::size_t index, const reference::State& start,
                      const reference::State& end) const {
    if (index == inputs_index) return input_tolerance(settings_);
    if (index == polarities_index) return {0};
    if (index == laterals_index) return lateral_tolerance(settings_);
    return stage_tolerance(static_cast<Stage>(index - 1), settings_, watched_.stages(), start, end);
  }

  const Settings& settings_;
  WatchedLearner watched_;
  Lockstep result_;
  std::int64_t moves_ = 0;
  std::int64_t lost_moves_ = 0;
};

}  // namespace

Discrepancy::Discrepancy(const Matrix& fixed, const Matrix& exact)
    : signal(exact.squaredNorm()),
      noise((fixed - exact).squaredNorm()),
      largest((fixed - exact).cwiseAbs().maxCoeff()) {}

Discrepancy& Discrepancy::operator+=(const Discrepancy& more) {
  signal += more.signal;
  noise += more.noise;
  largest = std::max(largest, more.largest);
  return *this;
}

double Discrepancy::decibels() const { return 10 * std::log10(signal / noise); }

double Lockstep::signs() const {
  double total = 0;
  for (const WindowAgreement& window : windows) total += window.signs;
  return total / static_cast<double>(windows.size());
}

Lockstep run_lockstep(const Settings& settings, const Experiment& experiment, int windows) {
  const auto feed = feed_from_rows(experiment.training, settings.seed, experiment.in_order);
  LockstepRun run(settings, *feed, experiment.machine.kernel);
  const std::uint64_t total = experiment.patches / settings.window;
  bool wanted = false;
  for (std::uint64_t window = 0; window < total; ++window) {
    // Counted from the end, where the steps are smallest.
    wanted |= (total - 1 - window) * windows % total < static_cast<std::uint64_t>(windows);
    if (wanted && run.update_is_due()) {
      wanted = !run.compare_window(window);
    } else {
      run.skip_window();
    }
  }
  return std::move(run).finish();
}

}  // namespace qcortex::host
