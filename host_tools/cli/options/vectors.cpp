#include "host_tools/cli/options/vectors.hpp"

#include <fmt/format.h>

#include <nlohmann/json.hpp>

#include "host_tools/cli/options/feed.hpp"
#include "host_tools/cli/options/rule.hpp"
#include "host_tools/device/golden/stimulus.hpp"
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

}  // namespace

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

VectorPlan read_vector_plan(const Arguments& arguments) {
  LearnSettings settings{feed_settings(arguments), read_rule_choices(arguments)};
  std::vector<std::string>& paths = settings.feed.paths;
  std::string resumed = arguments.has("resume") ? arguments.text("resume") : "";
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
  const int windows = arguments.has("windows")
                          ? static_cast<int>(arguments.integer("windows", 1, 1'000'000))
                      : corners ? corner_windows
                                : 3;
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

}  // namespace qcortex::host
