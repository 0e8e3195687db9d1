#include <nlohmann/json.hpp>

#include "host_tools/cli/options/input.hpp"
#include "host_tools/cli/options/rule.hpp"
#include "host_tools/cli/terminal.hpp"
#include "host_tools/io/files/output_check.hpp"
#include "host_tools/io/whitening/whitening_file.hpp"
#include "host_tools/model/encoding/encoding.hpp"
#include "host_tools/support/error.hpp"

namespace qcortex::host {
namespace {

EncodingSettings read_settings(const Arguments& arguments) {
  EncodingSettings settings{.codes = arguments.path("output"),
                            .reconstruction = arguments.path("reconstruct"),
                            .any_scale = arguments.has("any-scale"),
                            .threads = thread_count(arguments)};
  arguments.read(settings.sample_rate, "sample-rate", 1, 100'000'000);
  arguments.read(settings.stride, "stride", 1, 1'000'000);
  if (settings.codes.empty() && settings.reconstruction.empty()) {
    fail("give -o for the codes, --reconstruct for the reconstruction, or both");
  }
  if (same_place(settings.codes, settings.reconstruction)) {
    fail("-o and --reconstruct name the same file");
  }
  return settings;
}

/// The model, with the whitening that --whitening gives it.
Model chosen_model(const Arguments& arguments) {
  const std::string path = arguments.text("model");
  Model model = load_model(path);
  if (!arguments.has("whitening")) return model;
  if (arguments.has("white"))
    fail("give --whitening for raw input or --white for white input, not both");
  model.whitening = std::make_shared<Whitening>(load_whitening(arguments.text("whitening")));
  if (model.whitening->kept() != model.weights.cols()) {
    fail("{} keeps {} components, but {} has {} inputs", arguments.text("whitening"),
         model.whitening->kept(), path, model.weights.cols());
  }
  return model;
}

/// Null if the source is white.
const Whitening* whitening_to_apply(const Arguments& arguments, const Model& model,
                                    Source& source) {
  if (arguments.has("white")) {
    check_white_input(source, model, arguments.text("model"));
    return nullptr;
  }
  if (arguments.has("whitening")) {
    check_applies(*model.whitening, arguments.text("whitening"), source);
    return model.whitening.get();
  }
  return needs_whitening(source, model, arguments.text("model")) ? model.whitening.get() : nullptr;
}

void summarise(const Arguments& arguments, const EncodingSettings& settings, const Encoder& encoder,
               const std::vector<Grid>& grids) {
  const EncodingCounts& counts = encoder.counts();
  nlohmann::ordered_json figures = {{"samples", counts.samples},
                                    {"neurons", encoder.neurons()},
                                    {"saturated_inputs", counts.saturated_inputs}};
  std::string words = fmt::format("Encoded {} {} with {} neurons.", counts.samples,
                                  grids.empty() ? "samples" : "patches", encoder.neurons());
  if (counts.saturated_inputs > 0) {
    words += fmt::format(
        " {} input values would saturate in the core, so their rows were done in floating point.",
        counts.saturated_inputs);
  }
  if (arguments.has("threshold")) {
    const double share = 1 - 1.0 * counts.small_responses / counts.samples / encoder.neurons();
    figures["responses_kept"] = share;
    words += fmt::format("\nKept {:.1f}% of the responses.", 100 * share);
  }
  for (const Grid& grid : grids) {
    figures["images"].push_back(
        {{"name", grid.image}, {"down", grid.down}, {"across", grid.across}});
  }
  for (const auto& [key, path] :
       {std::pair{"output", settings.codes}, {"reconstruction", settings.reconstruction}}) {
    if (path.empty()) continue;
    figures[key] = path;
    words += "\nWrote " + path;
  }
  print_summary(arguments, figures, words);
}

int run(const Arguments& arguments) {
  const EncodingSettings settings = read_settings(arguments);
  const Model model = chosen_model(arguments);
  Source source = open_source(arguments.inputs(), input_settings(arguments), read_dim(arguments),
                              arguments.has("white") ? nullptr : model.whitening.get());
  source.files.push_back(arguments.text("model"));
  if (arguments.has("whitening")) source.files.push_back(arguments.text("whitening"));
  if (!settings.codes.empty()) check_output(settings.codes, OutputKind::codes, source.files);
  if (!settings.reconstruction.empty()) {
    check_output(settings.reconstruction,
                 source.signals ? OutputKind::signals : OutputKind::picture, source.files);
  }

  const Whitening* whitening = whitening_to_apply(arguments, model, source);
  Encoder encoder(model, read_selection(arguments, static_cast<int>(model.weights.rows())),
                  read_machine(arguments));
  std::vector<Grid> grids;
  if (source.signals) {
    encode_signals(std::move(source.signals), whitening, encoder, settings);
  } else {
    grids = encode_images(source.images, *whitening, encoder, settings);
  }
  summarise(arguments, settings, encoder, grids);
  return 0;
}

}  // namespace

Command encode_command() {
  return {
      "encode",
      "INPUT... --model model.npz -o codes.npy",
      "apply a model with the integer core, and reconstruct the input from its codes",
      "qcortex encode eeg.csv --model model.npz --without 0,3 --reconstruct clean.csv",
      join({{{"model", "FILE", "the model to apply"},
             {"output,o", "FILE", "the codes to write: .npy, .csv, .tsv or .wav"},
             {"reconstruct", "FILE",
              "write signals less the neurons left out, or images (.png, .npy) as the codes give "
              "them"}},
            selection_options(),
            {{"stride", "N",
              "pixels between patches (default: their side, or a fifth of it with --reconstruct)"},
             {"sample-rate", "HZ", "for a .wav output, if the input has none"},
             {"whitening", "FILE", "the input is raw: apply this whitening, not the model's own"},
             {"white", "", "the input is already white: apply no whitening"},
             {"any-scale", "", "encode even input far smaller or larger than the model's data"},
             dim_option()},
            input_options(),
            machine_options(),
            common_options()}),
      run};
}

}  // namespace qcortex::host
