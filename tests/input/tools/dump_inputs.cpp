// Shows the command-line tests exactly what the reading layer gives to every command.

#include <cstdio>
#include <nlohmann/json.hpp>

#include "host_tools/cli/options/input.hpp"
#include "host_tools/cli/terminal.hpp"
#include "host_tools/io/files/npy.hpp"
#include "host_tools/io/readers/inputs.hpp"
#include "host_tools/io/writers/row_writer.hpp"
#include "host_tools/support/error.hpp"
#include "host_tools/support/feedback.hpp"

namespace {

using namespace qcortex::host;

/// One .npy array after another.
void dump_images(const ImageSource& files, std::uint64_t first, const std::string& path) {
  OutputFile output(path);
  for (const auto& file : files) {
    const ImageReader next = file.read(first);
    while (const std::optional<Image> image = next()) {
      const Rows& pixels = image->pixels;
      Shape shape{static_cast<std::uint64_t>(pixels.rows()),
                  static_cast<std::uint64_t>(pixels.cols() / image->bands)};
      if (image->bands > 1) shape.push_back(image->bands);
      output.write(npy_header(float32_element, shape));
      output.write(bytes_of(std::span(pixels.data(), pixels.size())));
    }
  }
  output.commit();
}

void dump_signals(SignalSource& signals, std::uint64_t first, double gain,
                  const std::string& path) {
  SignalInfo layout = signals.info();
  layout.rows.reset();
  const auto output = open_recording_writer(path, layout);
  signals.seek(first);
  for (Eigen::Index count = 1; count > 0;) {
    if (gain == 1 && !layout.eeg) {
      const RowsView rows = signals.next(999);
      if ((count = rows.rows()) > 0) output->write(rows);
    } else {
      const Matrix rows = gain * signals.next_exact(999);
      if ((count = rows.rows()) > 0) output->write_exact({rows.data(), count, rows.cols()});
    }
  }
  output->commit();
}

std::string as_json(const SignalInfo& info) {
  const auto none = nlohmann::json::array();
  nlohmann::json all{{"names", info.column_names},
                     {"units", info.units},
                     {"rate", info.sample_rate.value_or(info.implied_rate.value_or(0))},
                     {"breaks", info.breaks},
                     {"bad", none},
                     {"positions", none}};
  for (const auto [first, count] : info.bad) all["bad"].push_back({first, count});
  for (const auto& position : info.positions)
    all["positions"].push_back(position.value_or(Position{}));
  return all.dump();
}

}  // namespace

int main(int argc, char** argv) try {
  const Options own{{"output,o", "FILE", "where to write"},
                    {"first", "N", "the first row, or image of each file", "0"},
                    {"gain", "X", "multiply signals by this", "1"},
                    {"gaps", "", "read missing values as NaN"},
                    {"rgb", "", "keep colour"},
                    {"describe", "", "write what is known of the signals, as JSON"}};
  const Command command{"dump_inputs", "", "", "", join({own, input_options()}), nullptr};
  register_flags({command});
  const Callbacks callbacks = terminal_callbacks();
  const CallbackScope scope(callbacks);
  const Arguments arguments(command, {argv + 1, argv + argc});
  InputSettings settings = input_settings(arguments);
  settings.gaps = arguments.has("gaps");
  settings.colour = arguments.has("rgb");
  const Inputs inputs = open_inputs(arguments.inputs(), settings);
  const std::uint64_t first = arguments.integer("first", 0, INT64_MAX);
  if (arguments.has("describe")) {
    write_file(arguments.text("output"), as_json(inputs.signals->info()));
  } else if (inputs.signals) {
    dump_signals(*inputs.signals, first, arguments.number("gain", -1e30, 1e30),
                 arguments.text("output"));
  } else {
    dump_images(inputs.images, first, arguments.text("output"));
  }
  return 0;
} catch (const Error& error) {
  terminal_callbacks().note(error.what());
  return 2;
}
