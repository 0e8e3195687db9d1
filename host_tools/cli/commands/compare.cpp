#include <fmt/core.h>

#include "host_tools/cli/options/input.hpp"
#include "host_tools/cli/options/rule.hpp"
#include "host_tools/cli/options/study.hpp"
#include "host_tools/cli/terminal.hpp"
#include "host_tools/studies/comparison/comparison.hpp"
#include "host_tools/support/error.hpp"

namespace qcortex::host {
namespace {

int conclude(const Arguments& arguments, const Verdict& verdict, const ReportFolder& report) {
  print_summary(arguments, report.figures, verdict.words(report.write()));
  return verdict.passed() ? 0 : 1;
}

/// The inputs after the two models, whitened as the reference's own were.
Dataset open_test_data(FeedSettings feed, const SavedModel& reference) {
  feed.paths.erase(feed.paths.begin(), feed.paths.begin() + 2);
  if (reference.model.whitening && feed.whitening.empty() && feed.whitened_by.empty()) {
    feed.whitening = reference.path;
  }
  return open_dataset(feed);
}

int compare_saved(const Arguments& arguments, double tolerance) {
  const std::vector<std::string>& inputs = arguments.inputs();
  if (inputs.size() < 2 || !inputs[1].ends_with(".npz")) {
    fail("{} is a saved model: name a second one to compare it with", inputs[0]);
  }
  for (const Option& option : design_options()) {
    if (arguments.has(option.name)) fail("--{} does not apply to saved models", option.name);
  }
  SavedModel subject{inputs[0], load_model(inputs[0])};
  SavedModel reference{inputs[1], load_model(inputs[1])};
  if (subject.model.design.floating && !reference.model.design.floating) {
    std::swap(subject, reference);
  }
  std::optional<Dataset> data;
  if (inputs.size() > 2) data = open_test_data(feed_settings(arguments), reference);
  ReportFolder report(arguments.text("output"), "Two saved models");
  const Verdict verdict = compare_models(subject, reference, data, tolerance, report);
  return conclude(arguments, verdict, report);
}

int compare_trackers(const Arguments& arguments) {
  Arguments::Values others = arguments.given();
  for (const Option& option :
       join({live_options(), input_options(), machine_options(), common_options()})) {
    others.erase(option.name);
  }
  for (const auto& [name, values] : others) {
    if (name != "live" && name != "output") fail("--{} does not apply with --live", name);
  }
  LiveSource source = open_live_source(arguments, nullptr);
  ReportFolder report(arguments.text("output"), "A live stream in q16 and in float");
  const OnlineSettings settings{.memory = read_memory(arguments),
                                .kernel = read_machine(arguments).kernel};
  return conclude(arguments, compare_live(source, settings, report), report);
}

int run(const Arguments& arguments) {
  if (arguments.has("live")) return compare_trackers(arguments);
  if (arguments.has("dtype") || arguments.has("memory")) fail("--dtype and --memory need --live");
  const std::string folder = arguments.text("output");
  const ComparisonPlan plan{
      .judge = {static_cast<int>(arguments.integer("seeds", 1, 100)),
                {arguments.number("tolerance", 0, 1), read_separation_margin(arguments)}},
      .lockstep_windows = static_cast<int>(arguments.integer("lockstep", 1, 1'000'000))};
  if (!arguments.inputs().empty() && arguments.inputs()[0].ends_with(".npz")) {
    return compare_saved(arguments, plan.judge.margins.quality);
  }
  const Study study = open_study(arguments);
  ReportFolder report(folder, comparison_title);
  const Comparison comparison = compare(study.design, study.experiment(), plan);
  report_comparison(comparison, study, report);
  return conclude(arguments, comparison.verdict, report);
}

}  // namespace

Command compare_command() {
  const ComparisonPlan plan;
  const Options own{
      {"output,o", "DIR", "the folder for report.html, report.json and the CSV files"},
      {"seeds", "N", "runs in each arithmetic", std::to_string(plan.judge.seeds)},
      {"lockstep", "N", "windows that float repeats, spread over the run",
       std::to_string(plan.lockstep_windows)},
      {"tolerance", "X", "the quality that may be lost, where random filters are 0 and float is 1",
       fmt::format("{}", plan.judge.margins.quality)},
      {"live", "", "compare the rule of 'track', which hears raw samples once"}};
  Options live = live_options();
  std::erase_if(live, [](const Option& option) { return option.name == "dim"; });  // a feed has it
  return {"compare",
          "INPUT... -o DIR | MODEL.npz REFERENCE.npz [INPUT...] -o DIR",
          "hold fixed point against float, or one saved model against another",
          "qcortex compare photos -o report --precision q8 --bits weights=10",
          join({own, live, study_options(), common_options()}),
          run};
}

}  // namespace qcortex::host
