#include <fmt/core.h>

#include "host_tools/cli/terminal.hpp"
#include "host_tools/io/files/output_check.hpp"
#include "host_tools/io/files/output_file.hpp"
#include "host_tools/io/whitening/whitening_file.hpp"
#include "host_tools/model/numbering.hpp"
#include "host_tools/studies/comparison/comparison.hpp"
#include "host_tools/studies/report/fields.hpp"
#include "host_tools/support/error.hpp"

namespace qcortex::host {
namespace {

constexpr ComparisonPlan quick_plan{
    .judge = {.seeds = 2}, .lockstep_windows = 12, .curve_steps = 8, .try_proposal = false};

Study built_in_study(int threads) {
  Dataset data = open_dataset({.threads = threads}, usual_patches);
  const auto inputs = static_cast<int>(data.train.cols());
  const Design design{default_settings(inputs, inputs)};
  return {std::move(data), design, {}, false, {.threads = threads}, true};
}

void save_results(const Comparison& comparison, const Dataset& data, const std::string& folder) {
  save_whitening(*data.whitening, folder + "/whitening.npz");
  for (const Trial* trial : {&comparison.fixed, &comparison.floating.reference}) {
    Model model = trial->runs[0].model;
    model.whitening = data.whitening;
    number_sources(model);
    save_model(model, fmt::format("{}/{}.npz", folder, precision_name(model.design)));
    if (model.design.floating) continue;
    write_file(folder + "/fields.png", field_picture(model.weights, data.whitening.get()).bytes);
  }
}

int run(const Arguments& arguments) {
  if (!arguments.inputs().empty()) {
    fail("demo uses its built-in photographs; for your own, run 'qcortex compare'");
  }
  const std::string folder = arguments.text("output");
  ReportFolder report(folder, comparison_title);
  check_output(folder + "/whitening.npz", OutputKind::whitening);
  for (const char* name : {"/q16.npz", "/float.npz"})
    check_output(folder + name, OutputKind::model);
  check_output(folder + "/fields.png", OutputKind::picture);
  const Study study = built_in_study(thread_count(arguments));
  const Comparison comparison = compare(study.design, study.experiment(), quick_plan);
  save_results(comparison, study.data, folder);
  report_comparison(comparison, study, report);
  print_summary(
      arguments, report.figures,
      fmt::format("{} neurons learned from {} patches of the built-in photographs, in q16 and in "
                  "float.\nq16.npz, float.npz, whitening.npz and fields.png are in {}\n\n{}",
                  study.design.settings.neurons, comparison.fixed.runs[0].model.counters.patches,
                  folder, comparison.verdict.words(report.write())));
  return comparison.verdict.passed() ? 0 : 1;
}

}  // namespace

Command demo_command() {
  const Options own{
      {"output,o", "DIR", "the folder for the report and the models", "qcortex-demo"}};
  return {"demo",
          "[-o DIR]",
          "learn from the built-in photographs in fixed point and float, and compare the two",
          "qcortex demo",
          join({own, common_options()}),
          run};
}

}  // namespace qcortex::host
