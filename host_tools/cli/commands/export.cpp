#include <nlohmann/json.hpp>

#include "host_tools/cli/terminal.hpp"
#include "host_tools/device/export/c_header.hpp"
#include "host_tools/io/files/output_check.hpp"
#include "host_tools/model/live/trackers.hpp"
#include "host_tools/support/error.hpp"
#include "host_tools/support/feedback.hpp"

namespace qcortex::host {
namespace {

double read_scale(const Arguments& arguments, const Model& model) {
  if (!model.whitening) {
    if (arguments.has("scale")) fail("--scale is for a whitening, but the model holds none");
    return 1 << SampleFormat::fraction;
  }
  const double scale = arguments.has("scale") ? arguments.number("scale", 1e-30, 1e30)
                                              : default_scale(*model.whitening);
  if (count_noise(*model.whitening, scale) > 0.5) {
    note(fmt::format("at a scale of {:g}, whole counts are too coarse for the faintest component",
                     scale));
  }
  return scale;
}

int export_frozen(const Arguments& arguments, const Model& model, const std::string& output) {
  const FrozenModel frozen = freeze(model, read_scale(arguments, model));
  write_file(output, frozen_header(model, frozen, arguments.text("name")));
  const std::size_t raw_inputs = frozen.patterns.shifts.size();
  print_summary(arguments,
                {{"neurons", model.weights.rows()},
                 {"raw_inputs", raw_inputs},
                 {"scale", frozen.scale},
                 {"filter_bytes", frozen.filters.bytes()},
                 {"pattern_bytes", frozen.patterns.bytes()},
                 {"output", output}},
                fmt::format("{} neurons x {} raw values at {:g} counts per unit: {} bytes to "
                            "encode, and {} more to reconstruct or clean.\nWrote {}",
                            model.weights.rows(), raw_inputs, frozen.scale, frozen.filters.bytes(),
                            frozen.patterns.bytes(), output));
  return 0;
}

int export_live(const Arguments& arguments, const Model& model, const std::string& output) {
  const double scale =
      !arguments.has("scale") && holds_tracker(model, 1) ? 1 : read_scale(arguments, model);
  const auto tracker = device_tracker(model, scale);
  write_file(output, live_header(model, *tracker, scale, arguments.text("name")));
  const LiveSettings settings = tracker->settings();
  print_summary(
      arguments,
      {{"neurons", settings.neurons},
       {"raw_inputs", settings.channels},
       {"scale", scale},
       {"state_bytes", checkpoint_size(*tracker)},
       {"output", output}},
      fmt::format("A tracker of {} neurons x {} channels at {:g} counts per unit: {} bytes of "
                  "state.\nWrote {}",
                  settings.neurons, settings.channels, scale, checkpoint_size(*tracker), output));
  return 0;
}

int run(const Arguments& arguments) {
  if (arguments.inputs().size() != 1)
    fail("export takes one model, from 'qcortex learn' or 'track'");
  arguments.refuse_both("frozen", "live");
  const std::string output = arguments.text("output");
  const std::string name = arguments.text("name");
  check_header_name(name);
  check_output(output, OutputKind::header, arguments.inputs());
  const Model saved = load_model(arguments.inputs().front());
  if (arguments.has("frozen")) return export_frozen(arguments, saved, output);
  if (arguments.has("live") || saved.live) return export_live(arguments, saved, output);
  const Model model = device_model(saved);
  const double scale = read_scale(arguments, model);
  std::optional<IntegerWhitening> whitening;
  if (model.whitening) whitening.emplace(*model.whitening, scale);
  write_file(output, c_header(model, whitening, name));

  nlohmann::ordered_json figures{{"inputs", model.weights.cols()},
                                 {"neurons", model.weights.rows()},
                                 {"precision", precision_name(model.design)},
                                 {"state_bytes", model.state.size()}};
  std::string words =
      fmt::format("{} neurons x {} inputs at {}{}: {} bytes of state.\n", model.weights.rows(),
                  model.weights.cols(), precision_name(model.design),
                  saved.design.floating ? ", rounded from float" : "", model.state.size());
  if (whitening) {
    figures.update({{"raw_inputs", model.whitening->raw()},
                    {"scale", whitening->scale},
                    {"whitening_bytes", whitening->bytes()},
                    {"whitening_error", whitening->error}});
    words +=
        fmt::format("Whitening of {} raw values at {:g} counts per unit (--scale): {} bytes.\n",
                    model.whitening->raw(), whitening->scale, whitening->bytes());
  } else {
    words += "The model holds no whitening, so the device needs white samples.\n";
  }
  figures["output"] = output;
  print_summary(arguments, figures, words + "Wrote " + output);
  return 0;
}

}  // namespace

Command export_command() {
  return {"export",
          "model.npz -o model.h",
          "write a model and its whitening as a C header",
          "qcortex export model.npz -o model.h",
          join({{{"output,o", "FILE", "the header to write"},
                 {"frozen", "",
                  "for firmware that encodes, reconstructs or cleans, and does not learn"},
                 {"live", "",
                  "for firmware that follows a live stream (default: for a model from 'track')"},
                 {"name", "NAME", "what the header's identifiers start with", "model"},
                 {"scale", "X",
                  "the sensor's counts per unit of the data: 4095 for 12-bit pixels, 32768 for "
                  "16-bit sound (default: 255 for photographs, 1 for counts)"}},
                common_options()}),
          run};
}

}  // namespace qcortex::host
