#include <chrono>
#include <nlohmann/json.hpp>
#include <optional>

#include "host_tools/cli/options/board.hpp"
#include "host_tools/cli/options/input.hpp"
#include "host_tools/cli/options/rule.hpp"
#include "host_tools/cli/terminal.hpp"
#include "host_tools/io/files/output_check.hpp"
#include "host_tools/io/writers/row_writer.hpp"
#include "host_tools/model/live/track.hpp"
#include "host_tools/numerics/pca/whitening.hpp"
#include "host_tools/support/error.hpp"
#include "host_tools/support/feedback.hpp"

namespace qcortex::host {
namespace {

void check_outputs(const Arguments& arguments, std::vector<std::string> inputs) {
  std::vector<std::pair<std::string, std::string>> earlier;
  for (const auto& [option, kind] : {std::pair{"output", OutputKind::model},
                                     {"record", OutputKind::record},
                                     {"codes", OutputKind::codes},
                                     {"reconstruct", OutputKind::signals}}) {
    const std::string path = arguments.path(option);
    const bool rows = kind == OutputKind::codes || kind == OutputKind::signals;
    for (const auto& [other, other_path] : earlier) {
      if (same_place(path, other_path)) fail("--{} and --{} name the same file", other, option);
    }
    if (!path.empty()) earlier.emplace_back(option, path);
    if (rows && path == "-") {
      check_binary_to_stdout(arguments, std::string("--") + option);
    } else if (!path.empty()) {
      check_output(path, rows && takes_bare_rows(path) ? OutputKind::bare_rows : kind, inputs);
    }
    if (kind == OutputKind::model)
      inputs.push_back(arguments.path("resume"));  // -o alone may replace it
  }
  if (earlier.empty()) fail("give -o, --codes, --reconstruct or --record");
}

OnlineEstimator make_estimator(const Arguments& arguments, LiveSource& source,
                               const std::optional<Model>& model) {
  const OnlineSettings settings{read_memory(arguments), arguments.text("precision") == "float",
                                read_machine(arguments).kernel};
  if (model && arguments.has("resume")) {
    if (!model->live)
      fail("{} is not from 'qcortex track'; start from it with --model", arguments.text("resume"));
    OnlineEstimator resumed = OnlineEstimator::resume(*model, settings.kernel);
    if ((arguments.has("memory") && settings.memory != resumed.tracker().settings().memory) ||
        (arguments.has("precision") && settings.floating != resumed.floating())) {
      fail(
          "--resume keeps the model's memory and precision; to change them, start from it with "
          "--model");
    }
    return resumed;
  }
  OnlineEstimator estimator = model ? OnlineEstimator(*model, are_counts(source.peek()), settings)
                                    : OnlineEstimator(source.info().columns, settings);
  estimator.channel_names = source.info().column_names;
  estimator.columns = arguments.has("columns")    ? arguments.text("columns")
                      : model && model->whitening ? model->whitening->columns
                                                  : "";
  return estimator;
}

TrackOutputs read_outputs(const Arguments& arguments, int neurons) {
  arguments.refuse_without({"record"}, {"record-every"});
  TrackOutputs outputs{{arguments.path("codes"), arguments.path("reconstruct")},
                       arguments.path("record")};
  arguments.read(outputs.record_every, "record-every", 1, 1'000'000'000);
  arguments.read(outputs.sample_rate, "sample-rate", 1, 1e8);
  outputs.selection = read_selection(arguments, neurons);
  outputs.bare_samples = read_element(arguments);
  if (!outputs.selection.takes_all() && outputs.codes.empty() && outputs.reconstruction.empty()) {
    fail("--without, --only and --threshold need --reconstruct or --codes");
  }
  return outputs;
}

void summarise(const Arguments& arguments, const OnlineEstimator& estimator,
               const BoardTracker* board, double seconds) {
  const Tracker& tracker = estimator.tracker();
  const qcortex_live_report report = tracker.report();
  const LiveSettings settings = tracker.settings();
  nlohmann::ordered_json figures{{"channels", settings.channels},
                                 {"neurons", settings.neurons},
                                 {"precision", estimator.floating() ? "float" : "q16"},
                                 {"samples", report.samples},
                                 {"quiet_samples", report.quiet_samples},
                                 {"gaps", estimator.gaps()},
                                 {"saturated_inputs", estimator.saturated_inputs()},
                                 {"state", name_of(report.state)},
                                 {"changes", report.changes},
                                 {"memory", report.memory},
                                 {"seconds", seconds}};
  for (int i = 0; i < settings.channels; ++i)
    figures["channel_states"].push_back(name_of(tracker.channel(i)));
  if (board != nullptr) board->describe(figures);
  if (estimator.gaps() > 0)
    note(fmt::format("{} rows had NaN or infinity, and were not learned from", estimator.gaps()));
  if (estimator.saturated_inputs() > 0)
    note(fmt::format("{} input values saturated", estimator.saturated_inputs()));
  std::string words = fmt::format(
      "{} neurons followed {} samples of {} channels, {:.2f} s\nstate: {}; changes: {}; memory: {} "
      "samples",
      settings.neurons, report.samples, settings.channels, seconds, name_of(report.state),
      report.changes, report.memory);
  if (const std::string bad = bad_channels(estimator); !bad.empty())
    words += "\nbad channels: " + bad;
  if (arguments.has("output")) {
    figures["model"] = arguments.text("output");
    words += "\nmodel: " + arguments.text("output");
  }
  if (arguments.path("codes") != "-" && arguments.path("reconstruct") != "-")
    print_summary(arguments, figures, words);
}

int run(const Arguments& arguments) {
  const auto began = std::chrono::steady_clock::now();
  arguments.refuse_both("model", "resume");
  const std::string resumed = arguments.path("resume");
  const std::string start = resumed + arguments.path("model");
  check_outputs(arguments, arguments.inputs());
  const std::optional<BoardSettings> device = read_line_settings(arguments);
  if (device && arguments.has("kernel")) fail("--kernel is for the host: a board runs its fastest");
  const std::optional<Model> model =
      start.empty() ? std::nullopt : std::optional(load_model(start));
  LiveSource source = open_live_source(arguments, model ? &*model : nullptr);
  std::vector<std::string> inputs = source.files();
  inputs.push_back(arguments.path("model"));
  check_outputs(arguments, inputs);

  OnlineEstimator estimator = make_estimator(arguments, source, model);
  const LiveSettings settings = estimator.tracker().settings();
  if (source.info().columns != settings.channels) {
    fail("{} has {} channels, but {} is for {}", source.info().name, source.info().columns, start,
         settings.channels);
  }
  const TrackOutputs outputs = read_outputs(arguments, settings.neurons);
  std::optional<ModelSaver> saver;
  if (arguments.has("output"))
    saver.emplace(arguments.text("output"), resumed, arguments.number("checkpoint-every", 0, 1e9));
  std::shared_ptr<BoardTracker> board;
  if (device) {
    estimator.move_to([&](const std::string& checkpoint) {
      return board = std::make_shared<BoardTracker>(connect_device(arguments), *device, checkpoint);
    });
  }

  catch_interrupts();
  track(source, estimator, outputs, saver ? &*saver : nullptr);
  if (interrupted() && !source.is_pipe())
    note("interrupted; no codes or reconstruction are written");
  summarise(arguments, estimator, board.get(),
            std::chrono::duration<double>(std::chrono::steady_clock::now() - began).count());
  return 0;
}

}  // namespace

Command track_command() {
  const Options outputs{
      {"output,o", "FILE", "the model to write"},
      {"codes", "FILE",
       "write the sources as they come: .npy, .csv, .tsv, .wav, or float32 to .raw or -"},
      {"reconstruct", "FILE",
       "write the samples likewise, less those of --without; .raw and - have the --dtype"},
      {"sample-rate", "HZ", "for a .wav output, if the input has none"},
      {"record", "FILE", "save the filters over time, as .npz"},
      {"record-every", "N", "windows between two snapshots of --record", "1"},
      {"checkpoint-every", "SECONDS", "also write the model this often on the way", "10"}};
  const Options start{
      {"model", "FILE", "start from this model and its PCA, not from nothing"},
      {"resume", "FILE",
       "go on exactly where this model from 'track' stopped; the input is what comes next"},
      {"precision", "q16|float", "the integer core, or its reference in double precision", "q16"}};
  return {"track",
          "INPUT... -o model.npz | - --dim N --dtype TYPE --codes -",
          "separate and clean a raw stream as it comes, and follow it as it changes",
          "sensor | qcortex track - --dim 8 --dtype int16 --without 2 --reconstruct - -o model.npz",
          join({outputs, selection_options(), start, live_options(), input_options(),
                machine_options(), line_options(), common_options()}),
          run};
}

}  // namespace qcortex::host
