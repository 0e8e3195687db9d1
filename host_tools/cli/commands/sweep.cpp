#include "host_tools/studies/sweep/sweep.hpp"

#include <filesystem>
#include <optional>

#include "host_tools/cli/options/study.hpp"
#include "host_tools/cli/terminal.hpp"
#include "host_tools/studies/sweep/cell_store.hpp"
#include "host_tools/support/error.hpp"
#include "host_tools/support/quoting.hpp"

namespace qcortex::host {
namespace {

constexpr const char* this_program = "/proc/self/exe";

/// This command line again, once for each cell.
int list_cells(const Arguments& arguments, std::size_t cells) {
  std::string options;
  for (const auto& [name, values] : arguments.given()) {
    if (name == "list" || name == "json" || name == "threads") continue;
    for (const std::string& value : values) {
      options += " " + shell_quoted(fmt::format("--{}{}{}", name, value.empty() ? "" : "=", value));
    }
  }
  std::string inputs;
  for (const std::string& input : arguments.inputs()) {
    if (input == "-") fail("--list needs files, since each cell reads the input again");
    inputs += " " + shell_quoted(input);
  }
  const std::string program = shell_quoted(std::filesystem::read_symlink(this_program).native());
  if (fmt::format("{}{}{}", program, options, inputs).find('\n') != std::string::npos) {
    fail("--list gives one command to a line, so no name may hold a line break");
  }
  for (std::size_t cell = 0; cell < cells; ++cell) {
    fmt::print("{} sweep{} --threads=1 --cell={} --{}\n", program, options, cell, inputs);
  }
  return 0;
}

int run(const Arguments& arguments) {
  if (arguments.has("list") && arguments.has("cell")) fail("give --list or --cell, not both");
  const std::string folder = arguments.text("output");
  const int seeds = static_cast<int>(arguments.integer("seeds", 1, 100));
  const SweepPlan plan{seeds, arguments.number("target", 0, 2), read_separation_margin(arguments)};
  const Study study = open_study(arguments);
  const Experiment experiment = study.experiment();
  std::optional<CellStore> store;
  const Learn learn_once = [&](const Design& design, const Experiment& data) {
    return store->run(design, data);
  };
  // The runs behind the curves do not depend on each other, so each can be a process of its own.
  Judge judge(study.design, experiment, plan.judge(seeds), learn_once);
  const Jobs cells = judge.jobs_for(curve_formats(study.design.settings));
  if (arguments.has("list")) return list_cells(arguments, cells.size());

  ReportFolder report(folder, "How few bits still learn");
  store.emplace(report.path("cells"), this_program);
  if (arguments.has("cell")) {
    const auto cell = arguments.integer("cell", 0, std::ssize(cells) - 1);
    cells[cell]();
    print_summary(arguments, {{"cell", cell}}, fmt::format("Cell {} is done.", cell));
    return 0;
  }

  const Sweep sweep = run_sweep(study.design, experiment, plan, learn_once);
  report_sweep(sweep, plan, study, report);
  const std::string page = report.write();
  report.figures["cells_run"] = store->cells_run();
  print_summary(arguments, report.figures,
                fmt::format("{}\nReport: {}", sweep_words(sweep, plan), page));
  return sweep.smallest ? 0 : 1;
}

}  // namespace

Command sweep_command() {
  const SweepPlan plan;
  const Options own{
      {"output,o", "DIR", "the folder for the report and the finished cells"},
      {"target", "X", "the quality to reach, where random filters are 0 and float is 1",
       fmt::format("{}", plan.target)},
      {"seeds", "N", "seeds for each point; twice as many fresh ones confirm the result",
       std::to_string(plan.seeds)},
      {"list", "", "print each cell as a command of its own; run the sweep again to gather them"},
      {"cell", "N", "run only this cell, counted from 0"}};
  return {"sweep",
          "INPUT... -o DIR",
          "find the fewest bits that still learn",
          "qcortex sweep photos -o sweep --target 0.95",
          join({own, study_options(), common_options()}),
          run};
}

}  // namespace qcortex::host
