#include <algorithm>
#include <filesystem>

#include "host_tools/cli/options/input.hpp"
#include "host_tools/cli/terminal.hpp"
#include "host_tools/io/feeds/dataset.hpp"
#include "host_tools/io/files/output_check.hpp"
#include "host_tools/io/readers/text.hpp"
#include "host_tools/model/encoding/encoding.hpp"
#include "host_tools/studies/show/exhibit.hpp"
#include "host_tools/support/error.hpp"
#include "host_tools/support/quoting.hpp"

namespace qcortex::host {
namespace {

using Paths = std::vector<std::string>;

/// As one word of a shell command, which no program takes for an option.
std::string path_word(const std::string& path) {
  return shell_quoted(path.starts_with('-') && path != "-" ? "./" + path : path);
}

/// It reads the recording as `show` did, and writes the same format if `encode` can.
CleaningCommand cleaning_command(const Arguments& arguments, const Exhibit& exhibit,
                                 const Paths& inputs) {
  if (!exhibit.sources || !exhibit.sources->survey) return {};
  const SignalInfo& info = exhibit.sources->survey->info;
  std::string start = "qcortex encode";
  for (const std::string& input : inputs) start += " " + path_word(input);
  start += " --model " + path_word(exhibit.name);
  for (const Option& option : join({input_options(), {dim_option()}})) {
    if (!arguments.has(option.name)) continue;
    start += " --" + option.name;
    if (!option.value.empty()) start += "=" + shell_quoted(arguments.text(option.name));
  }
  const std::string own = extension_of(info.name);
  const bool writable =
      !info.origin.path.empty() || own == ".csv" || own == ".tsv" || own == ".npy";
  const std::string extension = writable                        ? own
                                : info.sample_rate && !info.eeg ? ".wav"
                                : info.column_names.empty()     ? ".npy"
                                                                : ".csv";
  const std::string stem = std::filesystem::path(info.name).stem();
  return {start, "--reconstruct " + path_word(stem + "-clean" + extension)};
}

/// Fills in the fields or the sources of a model. `source` is the opened `inputs`, if any.
void examine(Exhibit& exhibit, const Paths& inputs, Source source, const Arguments& arguments) {
  Model model = *exhibit.model;
  const int threads = thread_count(arguments);
  if (exhibit.whitening && exhibit.whitening->side > 0) {
    Sparseness sparseness;
    if (!inputs.empty()) {
      const Dataset data = open_dataset({.paths = inputs,
                                         .input = input_settings(arguments),
                                         .whitening = exhibit.name,
                                         .threads = threads});
      sparseness = neuron_sparseness(model.weights, view(data.train), threads);
    }
    exhibit.fields = fit_fields(model, sparseness, threads);
  } else if (inputs.empty()) {
    exhibit.sources.emplace(model, std::nullopt);
  } else {
    if (!needs_whitening(source, model, exhibit.name)) model.whitening = nullptr;
    const SignalInfo& info = source.signals->info();
    auto rate = info.sample_rate ? info.sample_rate : info.implied_rate;
    if (arguments.has("sample-rate")) rate = arguments.number("sample-rate", 1e-6, 1e8);
    exhibit.sources.emplace(model,
                            survey_recording(model, std::move(source.signals), rate, threads));
  }
}

/// The extension of -o, if it is given and suits the exhibit.
std::string output_format(const Arguments& arguments, const Exhibit& exhibit) {
  if (!arguments.has("output")) return "";
  const std::string path = arguments.text("output");
  std::string format = extension_of(path);
  if (format != ".html" && format != ".png" && format != ".svg") {
    fail("{} must end in .html for a page, or in .png or .svg for a sheet", path);
  }
  if (!exhibit.model && !exhibit.record) {
    fail("{} is a whitening, with no neurons to draw: show a model", exhibit.name);
  }
  if (exhibit.record && format != ".html") fail("a record is played on a page: give -o FILE.html");
  return format;
}

int run(const Arguments& arguments) {
  if (arguments.inputs().empty()) fail("name the model to show");
  Exhibit exhibit = open_exhibit(arguments.inputs().front());
  const Paths inputs(arguments.inputs().begin() + 1, arguments.inputs().end());
  if (!exhibit.model && (!inputs.empty() || arguments.has("record"))) {
    fail("{} is not a model, so it is shown alone", exhibit.name);
  }
  Source source;
  if (!inputs.empty()) {
    source = open_source(inputs, input_settings(arguments), read_dim(arguments),
                         exhibit.whitening.get());
  }
  source.files.push_back(exhibit.name);
  if (arguments.has("record")) {
    exhibit.record = read_record(Npz::load(source.files.emplace_back(arguments.text("record"))));
    if (!exhibit.record->leads_to(exhibit.model->weights)) {
      fail("{} is not the record of {}", exhibit.record->name, exhibit.name);
    }
  }
  const std::string format = output_format(arguments, exhibit);
  const std::string path = format.empty() ? "" : arguments.text("output");
  const int columns =
      arguments.has("across") ? static_cast<int>(arguments.integer("across", 1, 4096)) : 0;
  if (!path.empty()) {
    check_output(path, format == ".html" ? OutputKind::page : OutputKind::picture, source.files);
  }

  if (exhibit.model) examine(exhibit, inputs, std::move(source), arguments);
  nlohmann::ordered_json figures = exhibit.figures();
  std::string words = exhibit.words();
  if (!path.empty()) {
    write_file(path, format == ".html" ? exhibit.html(cleaning_command(arguments, exhibit, inputs))
                                       : exhibit.sheet(format == ".png", columns));
    figures["output"] = path;
    words += "\nWrote " + path;
  }
  print_summary(arguments, figures, words);
  return 0;
}

}  // namespace

Command show_command() {
  const Options own{
      {"output,o", "FILE", "a page (.html), or a sheet of fields or patterns (.png or .svg)"},
      {"record", "FILE", "from 'learn --record': the page plays the learning"},
      {"across", "N", "tiles in each row of a sheet"},
      {"sample-rate", "HZ", "of the recording, if its file has none or a wrong one"},
      dim_option()};
  return {"show",
          "MODEL [INPUT...] [-o FILE]",
          "say what a model has learned, draw it, and choose sources to remove",
          "qcortex show model.npz eeg.edf -o sources.html",
          join({own, input_options(), common_options()}),
          run};
}

}  // namespace qcortex::host
