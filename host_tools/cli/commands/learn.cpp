#include <chrono>
#include <filesystem>
#include <nlohmann/json.hpp>
#include <optional>

#include "host_tools/cli/options/board.hpp"
#include "host_tools/cli/options/input.hpp"
#include "host_tools/cli/options/remembered.hpp"
#include "host_tools/cli/options/rule.hpp"
#include "host_tools/cli/terminal.hpp"
#include "host_tools/io/files/output_check.hpp"
#include "host_tools/model/run/cautions.hpp"
#include "host_tools/model/run/run.hpp"
#include "host_tools/support/error.hpp"
#include "host_tools/support/feedback.hpp"

namespace qcortex::host {
namespace {

Options plan_options() {
  return {
      {"patches", "N",
       "stop once N patches are learned, counting those before a --resume; a file repeats as "
       "needed (default: until learning has converged and a file has been seen whole; with "
       "--in-order, a file once; a pipe to its end)"},
      {"batch", "",
       "the paper's protocol: RPROP under the penalty, with no floor, on one batch for every "
       "update (40000 patches, a whole file, or --window)"},
      {"iterations", "N",
       "stop once N updates are made (default with --batch: 50; 500 for squares)"},
      {"weights", "FILE", "start from the weights in a model or a .npy file, not from random ones"},
      {"resume", "FILE", "go on exactly where this model stopped"}};
}

Plan read_plan(const Arguments& arguments, std::optional<Model> saved) {
  constexpr std::int64_t most_patches = std::int64_t{1} << 53;
  if (arguments.inputs().empty()) fail("no input given; see 'qcortex learn --help'");
  LearnSettings settings{feed_settings(arguments), read_rule_choices(arguments)};
  arguments.read(settings.patches, "patches", 0, most_patches);
  arguments.read(settings.iterations, "iterations", 0, most_patches / max_window);
  arguments.refuse_both("resume", "weights");
  if (saved) return resumed_plan(settings, *std::move(saved), arguments.text("resume"));
  if (arguments.has("weights")) settings.weights = load_weights(arguments.text("weights"));
  // A board's --kernel need not exist on the host, which rehearses for it.
  const bool on_board = arguments.has("board") || arguments.has("port");
  return fresh_plan(settings,
                    on_board ? Machine{.threads = settings.feed.threads} : read_machine(arguments));
}

std::unique_ptr<Trainer> chosen_trainer(const Arguments& arguments, Plan& plan) {
  if (auto board = make_board_trainer(arguments, plan.start)) return board;
  if (!arguments.has("record")) plan.skip_rehearsed();
  return make_trainer(plan.start, read_machine(arguments));
}

std::optional<Recording> start_recording(const Arguments& arguments, const Plan& plan) {
  arguments.refuse_without({"record"}, {"record-every"});
  if (!arguments.has("record")) return {};
  std::vector<std::string> others = plan.feed->files();
  if (arguments.has("resume")) others.push_back(arguments.text("resume"));
  const std::string path = arguments.text("record");
  if (same_place(path, arguments.text("output"))) fail("--record and -o name the same file");
  check_output(path, OutputKind::record, others);
  const std::uint64_t windows = arguments.integer("record-every", 1, 1'000'000'000);
  Recording recording(plan.start, windows * plan.start.design.settings.window);
  if (plan.start.counters.patches > 0 && std::filesystem::exists(path)) recording.go_on_from(path);
  return recording;
}

void summarise(const Arguments& arguments, const RunResult& result, const ModelSaver& saver,
               Trainer& trainer, double seconds) {
  const Model& model = result.model;
  std::vector<std::string> notes;
  if (interrupted()) notes.emplace_back("interrupted; the model is saved");
  if (saver.has_two_files()) notes.push_back(saver.whereabouts());
  if (const auto reason = why_unfinished(model)) notes.push_back(*reason);
  notes.insert(notes.end(), result.cautions.begin(), result.cautions.end());
  for (std::string& words : notes) note(words = with_flags(words));

  nlohmann::ordered_json figures{{"model", saver.written()}};
  figures.update(describe_counters(model));
  trainer.report(figures);
  figures["seconds"] = seconds;
  figures["notes"] = notes;
  figures["settings"] = describe(model.design);
  const Settings& settings = model.design.settings;
  print_summary(arguments, figures,
                fmt::format("{} neuron{} on {} input{} ({}, {}) learned {} patches in {} updates, "
                            "{:.2f} s\nmodel: {}",
                            settings.neurons, settings.neurons == 1 ? "" : "s", settings.inputs,
                            settings.inputs == 1 ? "" : "s", precision_name(model.design),
                            definition(settings.objective).name, model.counters.patches,
                            model.counters.updates, seconds, saver.written()));
}

int learn(const Arguments& given) {
  const auto began = std::chrono::steady_clock::now();
  const std::string output = given.text("output");
  check_output(output, OutputKind::model, given.inputs());
  const std::string resumed = given.has("resume") ? given.text("resume") : "";
  std::optional<Model> saved;
  if (given.has("resume")) saved = load_model(resumed);
  const Arguments arguments = with_remembered(given, saved ? saved->bookmark.options : "");
  Plan plan = read_plan(arguments, std::move(saved));
  plan.start.bookmark.options = options_to_remember(arguments);
  std::vector<std::string> sources = plan.feed->files();
  std::erase(sources, resumed);  // it may have lent its whitening, which the output holds again
  check_output(output, sources);
  std::optional<Recording> recording = start_recording(arguments, plan);
  // Fetching a checkpoint can hold a serial line up for a second.
  const bool seldom = arguments.has("port") && !arguments.has("checkpoint-every");
  ModelSaver saver(output, resumed, seldom ? 60 : arguments.number("checkpoint-every", 0, 1e9));
  const auto trainer = chosen_trainer(arguments, plan);

  catch_interrupts();
  const RunResult result = run_plan(plan, *trainer, &saver, recording ? &*recording : nullptr);
  saver.finish(result.model, result.ending);
  if (recording) recording->save(result.model, arguments.text("record"));
  const std::chrono::duration<double> taken = std::chrono::steady_clock::now() - began;
  summarise(arguments, result, saver, *trainer, taken.count());
  return 0;
}

}  // namespace

Command learn_command() {
  const Options outputs{
      {"output,o", "FILE", "the model to write"},
      {"checkpoint-every", "SECONDS",
       "also write the model this often on the way; with --port, every minute unless given", "10"},
      {"record", "FILE", "save weights and steps over time, as .npz"},
      {"record-every", "N", "windows between two snapshots of --record", "1"}};
  return {"learn",
          "INPUT... -o model.npz",
          "learn a sparse code from images, signals, or a pipe (-)",
          "qcortex learn photos/ --precision q8 -o model.npz",
          join({outputs, plan_options(), design_options(), feed_options(), machine_options(),
                board_options(), common_options()}),
          learn};
}

}  // namespace qcortex::host
