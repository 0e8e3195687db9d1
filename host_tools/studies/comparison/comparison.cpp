#include "host_tools/studies/comparison/comparison.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <span>

#include "host_tools/numerics/analysis/sparseness.hpp"
#include "host_tools/studies/comparison/formats.hpp"

namespace qcortex::host {
namespace {

constexpr Eigen::Index mixture_samples = 50'000;

/// "the inputs, the traces and the weights"
std::string in_words(const std::vector<std::string_view>& names, std::string_view last_joint) {
  std::string words;
  for (std::size_t i = 0; i < names.size(); ++i) {
    if (i > 0) words += i + 1 == names.size() ? last_joint : ", ";
    words += fmt::format("the {}", names[i]);
  }
  return words;
}

std::vector<std::string_view> faulty_stages(const Lockstep& lockstep) {
  std::vector<std::string_view> names;
  for (std::size_t stage = 0; stage < lockstep_stages.size(); ++stage) {
    if (lockstep.stages[stage].faulty()) names.push_back(lockstep_stages[stage]);
  }
  return names;
}

/// `weights` come from the same stream on the engine that `learn` uses, which cannot be watched.
Check check_lockstep(const Lockstep& lockstep, const Matrix& weights) {
  if (const auto faulty = faulty_stages(lockstep); !faulty.empty()) {
    return {"lockstep", Result::failed,
            fmt::format("Rounding and saturation do not explain the error in {}.",
                        in_words(faulty, " and "))};
  }
  if (lockstep.weights != weights) {
    return {"lockstep", Result::failed,
            "The preset's engine and the general one gave different bits."};
  }
  if (lockstep.windows.empty()) {
    return {"lockstep", Result::not_judged, "No window ended in an update."};
  }
  return {"lockstep", Result::passed,
          fmt::format("Each stage is within its rounding, and {:.2f}% of gradient signs agree.",
                      100 * lockstep.signs())};
}

std::string headline(const Comparison& comparison) {
  const std::string name = precision_name(comparison.fixed.design);
  const std::string subject = name == "custom" ? "This design" : name;
  if (!comparison.verdict.passed()) return subject + " is out of tolerance.";
  return subject + (comparison.scale.meaningful()
                        ? " learns as well as float."
                        : " agrees with float, but neither learns much from this data.");
}

class Comparer {
 public:
  Comparer(const Design& design, const Experiment& experiment, const ComparisonPlan& plan)
      : experiment_(experiment), plan_(plan), result_{{design}, {in_float(design)}} {
    if (plan.mixture) {
      mixture_ = laplace_mixture(settings().inputs, mixture_samples, settings().seed);
    }
  }

  Comparison run() && {
    measure();
    result_.verdict.checks = check_outcome(result_.fixed);
    const Check lockstep = check_lockstep(result_.lockstep, result_.fixed.runs[0].model.weights);
    result_.verdict.checks.insert(result_.verdict.checks.begin(), lockstep);
    if (lockstep.result == Result::failed) {
      result_.causes = faulty_stages(result_.lockstep);
      result_.verdict.explanation =
          lockstep.finding + " That is a fault in the core, not a lack of bits.";
    } else if (!result_.verdict.passed()) {
      find_cause();
    }
    result_.verdict.headline = headline(result_);
    result_.proposal = propose_formats(result_.lockstep.ranges, settings());
    if (plan_.try_proposal) probe({variant("the proposed formats", result_.proposal)});
    return std::move(result_);
  }

 private:
  const Settings& settings() const { return result_.fixed.design.settings; }

  void measure() {
    Jobs jobs{
        [&] { result_.lockstep = run_lockstep(settings(), experiment_, plan_.lockstep_windows); }};
    for (Trial* trial : {&result_.floating, &result_.fixed}) {
      add_trial_jobs(*trial, experiment_, plan_.seeds, plan_.curve_steps, mixture_, jobs);
    }
    run_jobs("comparing", jobs, experiment_.machine.threads);
    result_.scale = {chance_loss(experiment_.held_out), result_.floating.loss().mean};
  }

  std::vector<Check> check_outcome(const Trial& trial) const {
    return {check_sparseness(trial, result_.floating, result_.scale, plan_.tolerance),
            check_correlation(trial, result_.floating), check_mixture(trial, result_.floating)};
  }

  Probe variant(std::string change, const Formats& formats) const {
    Design design = result_.fixed.design;
    design.settings.formats = formats;
    return {std::move(change), {design}};
  }

  /// Runs and keeps `probes`. The result lasts until the next call.
  std::span<const Probe> probe(std::vector<Probe> probes) {
    Jobs jobs;
    for (Probe& each : probes) {
      add_trial_jobs(each.trial, experiment_, plan_.seeds, 0, mixture_, jobs);
    }
    run_jobs("trying other formats", jobs, experiment_.machine.threads);
    for (Probe& each : probes) {
      each.passed = none_failed(check_outcome(each.trial));
      result_.probes.push_back(std::move(each));
    }
    return std::span(result_.probes).last(probes.size());
  }

  /// The `suspects` for which a run gives `passed`, if they alone go from `base` to `donor`.
  std::vector<std::string_view> single_out(const std::vector<Quantity>& suspects,
                                           const Formats& base, const Formats& donor,
                                           std::string_view change, bool passed) {
    std::vector<Probe> probes(suspects.size());
    std::ranges::transform(suspects, probes.begin(), [&](const Quantity& signal) {
      return variant(fmt::format("only the {} {}", signal.name, change),
                     with_signal(base, signal, donor));
    });
    const auto done = probe(std::move(probes));
    std::vector<std::string_view> names;
    for (std::size_t i = 0; i < done.size(); ++i) {
      if (done[i].passed == passed) names.push_back(suspects[i].name);
    }
    return names;
  }

  void find_cause() {
    const Formats& given = settings().formats;
    const Formats wide = preset_formats(Precision::q16, settings().objective);
    std::vector<Quantity> suspects;
    for (const Quantity& signal : quantities) {
      if (with_signal(given, signal, wide) != given) suspects.push_back(signal);
    }

    auto& causes = result_.causes;
    causes = single_out(suspects, given, wide, "as in q16", true);
    if (!causes.empty()) {
      return explain(
          fmt::format("The cause is the format of {}: with only that changed to q16's, "
                      "the same runs pass.",
                      in_words(causes, " or ")));
    }
    if (suspects.size() < 2 || !probe({variant("every signal as in q16", wide)})[0].passed) {
      return explain(
          "No word length was found at fault, since q16's formats fail too. Look at the "
          "saturations, and try more --seeds or --patches.");
    }
    causes = single_out(suspects, wide, given, "as given", false);
    if (!causes.empty()) {
      return explain(
          fmt::format("The cause is the format of {}: q16 passes, and each such change "
                      "alone makes it fail.",
                      in_words(causes, " and of ")));
    }
    for (const Quantity& signal : suspects) causes.push_back(signal.name);
    explain(fmt::format("The cause is {} together: each format passes alone.",
                        in_words(causes, " and ")));
  }

  /// Adds what lockstep saw of the causes to `words`.
  void explain(std::string words) {
    const Lockstep& lockstep = result_.lockstep;
    const auto mention = [&](double share, const std::string& what) {
      if (share >= 0.01) words += fmt::format(" {:.0f}% of {}.", 100 * share, what);
    };
    for (std::size_t i = 0; i < quantities.size(); ++i) {
      const Range& range = lockstep.ranges[i];
      const std::string_view name = quantities[i].name;
      if (std::ranges::count(result_.causes, name) == 0) continue;
      mention(1.0 * range.saturated / range.count, fmt::format("the {} saturate", name));
      mention(1.0 * range.underflowed / range.count, fmt::format("the {} underflow", name));
      if (quantities[i].format != &Formats::weight) continue;
      mention(lockstep.lost_moves, "the moves are too small to change a weight");
    }
    result_.verdict.explanation = std::move(words);
  }

  const Experiment& experiment_;
  const ComparisonPlan& plan_;
  Comparison result_;
  std::optional<Mixture> mixture_;
};

}  // namespace

Comparison compare(const Design& design, const Experiment& experiment, const ComparisonPlan& plan) {
  return Comparer(design, experiment, plan).run();
}

}  // namespace qcortex::host
