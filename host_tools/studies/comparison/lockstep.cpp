#include "host_tools/studies/comparison/lockstep.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <cmath>
#include <limits>

#include "host_tools/device/golden/watched_learner.hpp"
#include "host_tools/numerics/reference/rule.hpp"
#include "host_tools/studies/comparison/tolerance.hpp"
#include "host_tools/studies/report/text.hpp"

namespace qcortex::host {
namespace {

/// Real values for each of `lockstep_stages`. One that was not reached is empty.
using StageValues = std::array<Matrix, lockstep_stages.size()>;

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

StageValues core_values(const WatchedLearner& watched, const reference::State& end) {
  const Settings& settings = watched.learner()->settings();
  StageValues values;
  values[inputs_index] = watched.inputs().cast<double>() * unit(settings.formats.input);
  for (std::size_t index = 0; index < stage_count; ++index) {
    const auto stage = static_cast<Stage>(index);
    if (watched.stages().reached(stage))
      values[lockstep_index(stage)] = watched.stages().values(stage);
  }
  if (settings.adapt_polarity) values[polarities_index] = end.polarity;
  values[laterals_index] = end.lateral_weights;
  return values;
}

/// Learns the next window, and adds it to `result`. False if it ended with no update to compare.
bool compare_window(WatchedLearner& watched, std::uint64_t window, Lockstep& result) {
  const Settings& settings = watched.learner()->settings();
  const reference::State start(*watched.learner());
  watched.learn_window();
  if (!watched.stages().reached(Stage::settled)) return false;
  const reference::State end(*watched.learner());
  const StageValues fixed = core_values(watched, end);

  const StageValues alone = Replay(settings, start, nullptr).run(watched.patches());
  Settings unlimited = settings;
  unlimited.contrast_limit = std::numeric_limits<Constant>::max();
  StageValues guided = Replay(unlimited, start, &fixed).run(fixed[inputs_index].cast<float>());
  guided[inputs_index] = alone[inputs_index];
  constexpr std::size_t gradients = lockstep_index(Stage::gradient);
  // A window can be still to the reference alone, if it is at the very edge of the test.
  if (alone[gradients].size() == 0 || guided[gradients].size() == 0) return false;

  const auto agree = fixed[gradients].array().sign() == alone[gradients].array().sign();
  WindowAgreement agreement{window, agree.cast<double>().mean(), {}};
  for (std::size_t index = 0; index < fixed.size(); ++index) {
    if (fixed[index].size() == 0) continue;
    StageAgreement& stage = result.stages[index];
    agreement.accumulated[index].add(fixed[index], alone[index]);
    stage.accumulated.add(fixed[index], alone[index]);
    stage.own.add(fixed[index], guided[index]);
    ++stage.windows;
    const Tolerance allowed = stage_tolerance(index, settings, watched.stages(), start, end);
    if (std::isinf(allowed.absolute)) {
      ++stage.unbounded;
    } else if (!allowed.covers(fixed[index], guided[index])) {
      ++stage.unexplained;
    }
  }
  result.windows.push_back(agreement);
  for (std::size_t i = 0; i < quantities.size(); ++i)
    result.ranges[i].add(guided[signal_stages[i]]);

  const auto asked = end.last_signs.array() != 0;
  result.moves += asked.count();
  result.lost_moves +=
      (asked && fixed[lockstep_index(Stage::moved)].array() == start.weights.array()).count();
  return true;
}

/// "the traces in 2 of 48 windows and the weights in 1 of 48 windows"
std::string stages_with(const Lockstep& lockstep, int StageAgreement::*count) {
  std::vector<std::string> parts;
  for (std::size_t index = 0; index < lockstep_stages.size(); ++index) {
    const StageAgreement& stage = lockstep.stages[index];
    if (stage.*count == 0) continue;
    parts.push_back(
        fmt::format("{} in {} of {} windows", lockstep_stages[index], stage.*count, stage.windows));
  }
  return in_words({parts.begin(), parts.end()}, " and ");
}

}  // namespace

void Discrepancy::add(const Matrix& fixed, const Matrix& exact) {
  signal += exact.squaredNorm();
  noise += (fixed - exact).squaredNorm();
  largest = std::max(largest, (fixed - exact).cwiseAbs().maxCoeff());
}

double Lockstep::signs() const {
  double total = 0;
  for (const WindowAgreement& window : windows) total += window.signs;
  return total / static_cast<double>(windows.size());
}

std::vector<std::string_view> Lockstep::faulty_stages() const {
  std::vector<std::string_view> names;
  for (std::size_t stage = 0; stage < lockstep_stages.size(); ++stage) {
    if (stages[stage].faulty()) names.push_back(lockstep_stages[stage]);
  }
  return names;
}

Check Lockstep::check(const Matrix& learned) const {
  if (const auto faulty = faulty_stages(); !faulty.empty()) {
    return {"lockstep", Result::failed,
            fmt::format("Rounding and saturation do not explain the error in {}.",
                        in_words(faulty, " and "))};
  }
  if (weights != learned) {
    return {"lockstep", Result::failed,
            "The preset's engine and the general one gave different bits."};
  }
  if (windows.empty()) {
    return {"lockstep", Result::not_judged, "No window ended in an update."};
  }
  const std::string unexplained = stages_with(*this, &StageAgreement::unexplained);
  const std::string unbounded = stages_with(*this, &StageAgreement::unbounded);
  std::string finding;
  if (!unexplained.empty()) {
    finding += fmt::format("Rounding does not explain the error in {}: too few to show a fault. ",
                           unexplained);
  }
  if (!unbounded.empty()) finding += fmt::format("No bound holds for {}. ", unbounded);
  const bool shown = finding.empty();
  if (shown) {
    finding = fmt::format("Each stage is within its rounding in all {} windows. ", windows.size());
  }
  return {"lockstep", shown ? Result::passed : Result::not_judged,
          fmt::format("{}{:.2f}% of gradient signs agree.", finding, 100 * signs())};
}

Lockstep run_lockstep(const Settings& settings, const Experiment& experiment, int windows) {
  const auto feed = feed_from_rows(experiment.training, settings.seed, experiment.in_order);
  WatchedLearner watched(settings, *feed, experiment.machine.kernel);
  Lockstep result;
  for (std::size_t i = 0; i < quantities.size(); ++i) {
    result.ranges[i].format = settings.formats.*quantities[i].format;
  }
  const std::uint64_t total = experiment.patches / settings.window;
  bool wanted = false;
  for (std::uint64_t window = 0; window < total; ++window) {
    // Counted from the end, where the steps are smallest.
    wanted |= (total - 1 - window) * windows % total < static_cast<std::uint64_t>(windows);
    const Schedule& schedule = watched.learner()->schedule();
    if (const bool update_is_due = schedule.waited + 1 >= schedule.span; wanted && update_is_due) {
      wanted = !compare_window(watched, window, result);
    } else {
      watched.learn_window();
    }
  }
  result.weights = reference::State(*watched.learner()).weights;
  return result;
}

}  // namespace qcortex::host
