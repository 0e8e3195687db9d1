// Shows the command-line tests exactly what the reading layer gives to every command.

#include <cstdio>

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
    const auto reader = file->read(first);
    while (const std::optional<Image> image = reader->next()) {
      const Rows& pixels = image->pixels;
      output.write(npy_header(float32_element, {static_cast<std::uint64_t>(pixels.rows()),
                                                static_cast<std::uint64_t>(pixels.cols())}));
      output.write(bytes_of(std::span(pixels.data(), pixels.size())));
    }
  }
  output.commit();
}

void dump_signals(SignalSource& signals, std::uint64_t first, const std::string& path) {
  SignalInfo layout = signals.info();
  layout.rows.reset();
  const auto output = open_row_writer(path, layout);
  signals.seek(first);
  for (;;) {
    const RowsView rows = signals.next(1000);
    if (rows.rows() == 0) break;
    output->write(rows);
  }
  output->commit();
}

}  // namespace

int main(int argc, char** argv) try {
  const Options own{{"output,o", "FILE", "where to write"},
                    {"first", "N", "the first row, or image of each file", "0"}};
  const Arguments arguments = parse(
      {"dump_inputs", "", "", "", join({own, input_options()}), nullptr}, {argv + 1, argv + argc});
  const Inputs inputs = open_inputs(arguments.inputs(), input_settings(arguments));
  const std::uint64_t first = arguments.integer("first", 0, INT64_MAX);
  if (inputs.signals) {
    dump_signals(*inputs.signals, first, arguments.text("output"));
  } else {
    dump_images(inputs.images, first, arguments.text("output"));
  }
  return 0;
} catch (const Error& error) {
  note(error.what());
  return 2;
}
