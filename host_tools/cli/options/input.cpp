#include "host_tools/cli/options/input.hpp"

#include "host_tools/cli/terminal.hpp"
#include "host_tools/support/error.hpp"
#include "qcortex/settings.hpp"

namespace qcortex::host {
namespace {

constexpr const char* pca_count = "pca-patches";

}  // namespace

Options input_options() {
  return {
      {"log", "", "take the logarithm of image intensity"},
      {"colour", "", "read images as red, green and blue, not as grey"},
      {"columns", "LIST", "signal columns to use, by name or counted from 1, such as 2-9,Fz"},
      {"variable", "NAME", "the array to read from a .mat or .npz file that holds several"},
      {"transpose", "", "a 2-D array holds one channel per row, not one sample per row"},
      {"decimal", "point|comma", "a table's decimal mark, where the table leaves it in doubt"},
      {"skip-lines", "N", "pass over the first N lines of a table"},
  };
}

InputSettings input_settings(const Arguments& arguments) {
  InputSettings settings{.log = arguments.has("log"),
                         .columns = arguments.choice("columns").value_or(""),
                         .variable = arguments.choice("variable").value_or(""),
                         .transpose = arguments.has("transpose"),
                         .colour = arguments.has("colour")};
  if (arguments.has("decimal")) settings.decimal = arguments.text("decimal") == "comma" ? ',' : '.';
  arguments.read(settings.skip_lines, "skip-lines", 0, INT32_MAX);
  return settings;
}

Options pca_options(const std::string& count) {
  return {
      {"patch-size", "N", "side of an image patch, in pixels (default 30; 16 in colour)"},
      {"window-sd", "PIXELS",
       "standard deviation of the Gaussian window; 0 for none (default: half the side)"},
      {"components", "N",
       "principal components to keep (default: 99 of images, 160 in colour, all of signals)"},
      {"drop", "N", "leading components to leave out (default: 1 of images, 0 of signals)"},
      {count, "N", "image patches from which to take a plain PCA (the paper has 40000)"},
      {"highpass", "HZ",
       "learn from signals above this frequency; 0 for all (default: 1 for EEG files; else any "
       "drift is taken off)"},
      {"sample-rate", "HZ", "for --highpass, if the input has none"},
  };
}

PcaSettings pca_settings(const Arguments& arguments, const std::string& count) {
  PcaSettings settings;
  arguments.read(settings.side, "patch-size", 2, 64);
  arguments.read(settings.components, "components", 1, max_inputs);
  arguments.read(settings.drop, "drop", 0, most_raw_inputs - 1);
  arguments.read(settings.patches, count, 2, 1'000'000'000);
  arguments.read(settings.highpass, "highpass", 0, 1e9);
  arguments.read(settings.sample_rate, "sample-rate", 1e-9, 1e12);
  arguments.read(settings.window, "window-sd", 0, 1e6);
  const double narrowest = settings.side.value_or(paper_side) / 10.0;
  if (settings.window > 0.0 && settings.window < narrowest) {
    fail("--window-sd must be 0, or at least {}: a tenth of the patch's side", narrowest);
  }
  return settings;
}

Option dim_option() { return {"dim", "N", "the input is bare little-endian float32, N to a row"}; }

Option seed_option() { return {"seed", "N", "seed of every random choice", "1"}; }

int read_dim(const Arguments& arguments) {
  return arguments.has("dim") ? static_cast<int>(arguments.integer("dim", 1, most_raw_inputs)) : 0;
}

std::uint32_t read_seed(const Arguments& arguments) {
  return arguments.integer("seed", 0, UINT32_MAX);
}

Options feed_options() {
  return join(
      {{{"whitening", "FILE", "the input is raw: apply this whitening to it"},
        {"whitened-by", "FILE", "the input is already white: only attach this whitening"},
        dim_option(),
        {"in-order", "", "present the input as a pipe would: signals unshuffled, patches once"},
        seed_option()},
       input_options(),
       pca_options(pca_count)});
}

FeedSettings feed_settings(const Arguments& arguments) {
  return {.paths = arguments.inputs(),
          .input = input_settings(arguments),
          .pca = pca_settings(arguments, pca_count),
          .whitening = arguments.path("whitening"),
          .whitened_by = arguments.path("whitened-by"),
          .dim = read_dim(arguments),
          .in_order = arguments.has("in-order"),
          .seed = read_seed(arguments),
          .threads = thread_count(arguments)};
}

Options live_options() {
  return {{"dim", "N", "the input is bare little-endian values, N to a row"},
          {"dtype", "int16|int32|float32", "the type of those values", "float32"},
          {"memory", "N",
           "the most samples that the filters rest on (default: as many as the world stays steady "
           "for)"}};
}

Element read_element(const Arguments& arguments) {
  if (!arguments.has("dtype") || arguments.text("dtype") == "float32") return float32_element;
  if (!arguments.has("dim"))
    fail("--dtype is for bare values; give their number in a row with --dim");
  return {'i', arguments.text("dtype") == "int16" ? 2U : 4U};
}

std::uint32_t read_memory(const Arguments& arguments) {
  return arguments.has("memory") ? arguments.integer("memory", 1, UINT32_MAX) : 0;
}

LiveSource open_live_source(const Arguments& arguments, const Model* model) {
  if (arguments.inputs().empty()) fail("no input is given: name a recording, or - for a pipe");
  return {arguments.inputs(), input_settings(arguments), read_dim(arguments),
          read_element(arguments), model};
}

}  // namespace qcortex::host
