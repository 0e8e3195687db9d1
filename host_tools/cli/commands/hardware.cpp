#include <fmt/format.h>

#include <algorithm>
#include <nlohmann/json.hpp>

#include "host_tools/cli/options/board.hpp"
#include "host_tools/cli/options/input.hpp"
#include "host_tools/cli/options/rule.hpp"
#include "host_tools/cli/terminal.hpp"
#include "host_tools/device/golden/golden.hpp"
#include "host_tools/io/files/npz.hpp"
#include "host_tools/support/error.hpp"

namespace qcortex::host {
namespace {

bool is_model(const std::string& path) {
  return path.ends_with(".npz") && Npz::load(path).has("state");
}

Model saved_learner(const std::string& path) {
  Model model = load_model(path);
  if (model.live) fail("{} is from 'track', which has no golden vectors and no Verilog", path);
  return model;
}

Model start_without_input(const Arguments& arguments, const LearnSettings& settings) {
  const int inputs = arguments.has("dim") ? read_dim(arguments)
                     : settings.weights   ? static_cast<int>(settings.weights->cols())
                                          : 0;
  if (inputs == 0) fail("give an input, a model, or --dim for the number of inputs");
  if (arguments.has("corners")) {
    return corner_start(make_design(corner_choices(settings.rule), inputs));
  }
  return starting_model(make_design(settings.rule, inputs),
                        settings.weights ? &*settings.weights : nullptr);
}

Options vector_options() {
  const Options own{
      {"windows", "N",
       fmt::format("how many windows to record (default: 3; {} with --corners)", corner_windows)},
      {"corners", "",
       "in place of an input, a start, a stream and defaults that reach the rule's rare branches"},
      {"weights", "FILE", "start from the weights in a model or a .npy file"},
      {"resume", "FILE", "go on exactly where this model stopped"}};
  return join({own, design_options(), feed_options()});
}

/// An INPUT that is a model stands for --resume. With no other, the stream is a built-in one.
VectorPlan read_vector_plan(const Arguments& arguments) {
  LearnSettings settings{feed_settings(arguments), read_rule_choices(arguments)};
  std::vector<std::string>& paths = settings.feed.paths;
  std::string resumed = arguments.path("resume");
  if (resumed.empty() && !paths.empty() && is_model(paths.front())) {
    resumed = paths.front();
    paths.erase(paths.begin());
  }
  const bool corners = arguments.has("corners");
  if (corners && (!paths.empty() || !resumed.empty() || arguments.has("weights"))) {
    fail("--corners brings its own start and stream: give it only --dim and the rule's options");
  }
  if (arguments.has("weights")) {
    if (!resumed.empty()) fail("give a model to resume or --weights, not both");
    settings.weights = load_weights(arguments.text("weights"));
  }
  int windows = corners ? corner_windows : 3;
  arguments.read(windows, "windows", 1, 1'000'000);
  if (!paths.empty()) {
    if (resumed.empty()) return {fresh_plan(settings), windows};
    Model saved = saved_learner(resumed);
    settings.patches = saved.counters.patches + 1;  // so that it is never said to be finished
    return {resumed_plan(settings, std::move(saved), resumed), windows};
  }

  VectorPlan plan{{nullptr, resumed.empty() ? start_without_input(arguments, settings)
                                            : saved_learner(resumed)},
                  windows};
  if (!resumed.empty()) require_same_design(settings.rule, plan.start.design);
  const Settings& rule = plan.start.design.settings;
  if (arguments.has("dim") && read_dim(arguments) != rule.inputs) {
    fail("{} has {} inputs, not --dim {}", resumed, rule.inputs, read_dim(arguments));
  }
  require_room_for_vectors(rule, windows);
  plan.rows = corners ? corner_stream(rule, windows) : sparse_noise(rule, windows);
  plan.feed = feed_from_rows(view(plan.rows), rule.seed, true);
  return plan;
}

/// Adds to `figures`, and returns the same in words.
std::string describe_vectors(const VectorPlan& plan, const GoldenSet& set,
                             nlohmann::ordered_json& figures) {
  std::vector<std::string_view> reached;
  std::vector<std::string_view> missed;
  for (const Branch& branch : set.branches)
    (branch.reached ? reached : missed).push_back(branch.name);
  figures["windows"] = plan.windows;
  figures["updates"] = set.updates;
  figures["reached"] = reached;
  figures["not_reached"] = missed;
  const auto listed = [](const auto& names) {
    return names.empty() ? "none" : fmt::format("{}", fmt::join(names, ", "));
  };
  return fmt::format(
      "{} windows of {} patches, and {} updates\nbranches reached: {}\nnot reached: {}",
      plan.windows, plan.start.design.settings.window, set.updates, listed(reached),
      listed(missed));
}

int run_golden(const Arguments& arguments) {
  const std::string folder = arguments.text("output");
  const VectorPlan plan = read_vector_plan(arguments);
  const GoldenSet set = write_golden_vectors(plan, read_machine(arguments).kernel, folder);
  nlohmann::ordered_json figures{{"output", folder}};
  const std::string words = describe_vectors(plan, set, figures);
  print_summary(arguments, figures, fmt::format("Wrote to {}: {}", folder, words));
  return 0;
}

std::string describe_cost(const Cost& cost, nlohmann::ordered_json& figures) {
  std::string words = "\non an iCE40 UP5K:";
  for (const Resource& resource : cost.resources) {
    figures[resource.name] = resource.used;
    std::string name = resource.name;
    std::ranges::replace(name, '_', ' ');
    words += fmt::format("\n  {:<18} {:>6} of {}", name, resource.used, resource.available);
  }
  figures["cycles_per_sample"] = cost.cycles_per_sample;
  figures["fits"] = cost.megahertz.has_value();
  words += fmt::format("\n  {:<18} {:>6}", "cycles per sample", cost.cycles_per_sample);
  if (!cost.megahertz) return words + "\nIt does not fit, so it has no clock.";
  const auto rate = static_cast<int>(*cost.megahertz * 1e6 / cost.cycles_per_sample);
  figures["megahertz"] = *cost.megahertz;
  figures["samples_per_second"] = rate;
  return words + fmt::format("\n  {:<18} {:>6.1f} MHz\n  {:<18} {:>6}", "clock", *cost.megahertz,
                             "samples per second", rate);
}

int run_rtl(const Arguments& arguments) {
  const std::string folder = arguments.text("output");
  if (arguments.has("cost")) require_cost_tools();
  const VectorPlan plan = read_vector_plan(arguments);
  const Hardware hardware = read_hardware(arguments, plan.start.design);
  const GoldenSet set = write_design(hardware, folder, &plan);

  const Settings& settings = hardware.settings;
  nlohmann::ordered_json figures{{"output", folder},
                                 {"inputs", settings.inputs},
                                 {"neurons", settings.neurons},
                                 {"physical_neurons", hardware.physical_neurons}};
  std::string words = fmt::format(
      "Wrote to {}: a {} x {} layer ({}), physical neurons: {}\n'make' there runs its bench: ",
      folder, settings.neurons, settings.inputs, precision_name(plan.start.design),
      hardware.physical_neurons);
  words += describe_vectors(plan, set, figures);
  if (arguments.has("cost"))
    words += describe_cost(measure_cost(hardware, folder), figures["cost"]);
  print_summary(arguments, figures, words);
  return 0;
}

}  // namespace

Command golden_command() {
  const Options own{{"output,o", "DIR", "the folder for the $readmemh files and the settings"}};
  return {"golden",
          "[INPUT...] -o DIR",
          "write each stage's integers, for a hardware test bench",
          "qcortex golden photos --precision q8 --neurons 8 -o vectors",
          join({own, vector_options(), machine_options(), common_options()}),
          run_golden};
}

Command rtl_command() {
  const Options own{
      {"output,o", "DIR", "the folder for the design, its bench and a Makefile"},
      physical_neurons_option(),
      {"cost", "", "run Yosys and nextpnr, and report area and speed on an iCE40 UP5K"}};
  return {"rtl",
          "[model.npz] [INPUT...] -o DIR",
          "write the layer as synthesisable Verilog, with a self-checking bench",
          "qcortex rtl --dim 16 --precision q8 --cost -o layer",
          join({own, vector_options(), common_options()}),
          run_rtl};
}

}  // namespace qcortex::host
