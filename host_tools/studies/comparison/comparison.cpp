#include "host_tools/studies/comparison/comparison.hpp"

#include <fmt/core.h>

#include <algorithm>

#include "host_tools/studies/report/text.hpp"

namespace qcortex::host {
namespace {

std::string headline(const Comparison& comparison) {
  const std::string name = precision_name(comparison.fixed.design);
  const std::string subject = name == "custom" ? "This design" : name;
  if (!comparison.verdict.passed()) return subject + " is out of tolerance.";
  return subject + (comparison.floating.is_demanding()
                        ? " learns as well as float."
                        : " agrees with float, but neither learns much from this data.");
}

class Comparer {
 public:
  Comparer(const Design& design, const Experiment& experiment, const ComparisonPlan& plan)
      : design_(design),
        experiment_(experiment),
        plan_(plan),
        judge_(design, experiment, plan.judge, [this](const Design& each, const Experiment& data) {
          // Only the first trials have their curves drawn.
          return learn(each, data, result_.fixed.runs.empty() ? plan_.curve_steps : 0);
        }) {}

  Comparison run() && {
    const auto follow_in_lockstep = [&] {
      Experiment whole_run = experiment_;
      whole_run.patches = learn(design_, experiment_).model.counters.patches;
      result_.lockstep = run_lockstep(settings(), whole_run, plan_.lockstep_windows);
    };
    result_.fixed = judge_.try_formats({settings().formats}, "comparing", {follow_in_lockstep})[0];
    result_.floating = judge_.standard();
    const Check lockstep = result_.lockstep.check(result_.fixed.runs[0].model.weights);
    result_.verdict.checks = result_.fixed.checks;
    result_.verdict.checks.insert(result_.verdict.checks.begin(), lockstep);
    if (lockstep.result == Result::failed) {
      result_.causes = result_.lockstep.faulty_stages();
      result_.verdict.explanation =
          lockstep.finding + " That is a fault in the core, not a lack of bits.";
    } else if (!result_.verdict.passed()) {
      find_cause();
    }
    result_.verdict.headline = headline(result_);
    result_.proposal = propose_formats(result_.lockstep.ranges, settings());
    if (plan_.try_proposal) passes("the proposed formats", result_.proposal);
    return std::move(result_);
  }

 private:
  const Settings& settings() const { return design_.settings; }

  bool passes(std::string change, const Formats& formats) {
    result_.variants.push_back(
        {std::move(change), judge_.try_formats({formats}, "trying other formats")[0]});
    return result_.variants.back().trial.passed();
  }

  /// The `suspects` for which a trial gives `passed`, if they alone go from `base` to `donor`.
  std::vector<std::string_view> single_out(const std::vector<Quantity>& suspects,
                                           const Formats& base, const Formats& donor,
                                           std::string_view change, bool passed) {
    std::vector<Formats> formats(suspects.size());
    std::ranges::transform(suspects, formats.begin(), [&](const Quantity& signal) {
      return with_signal(base, signal, donor);
    });
    const std::vector<Trial> trials = judge_.try_formats(formats, "trying other formats");
    std::vector<std::string_view> names;
    for (std::size_t i = 0; i < trials.size(); ++i) {
      if (trials[i].passed() == passed) names.push_back(suspects[i].name);
      result_.variants.push_back(
          {fmt::format("only the {} {}", suspects[i].name, change), trials[i]});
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
    if (suspects.size() < 2 || !passes("every signal as in q16", wide)) {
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
      mention(lockstep.lost_share(), "the moves are too small to change a weight");
    }
    result_.verdict.explanation = std::move(words);
  }

  const Design& design_;
  const Experiment& experiment_;
  const ComparisonPlan& plan_;
  Comparison result_;
  Judge judge_;
};

}  // namespace

Comparison compare(const Design& design, const Experiment& experiment, const ComparisonPlan& plan) {
  return Comparer(design, experiment, plan).run();
}

}  // namespace qcortex::host
