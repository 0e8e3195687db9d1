#include "host_tools/cli/options/feed.hpp"

#include <limits>
#include "host_tools/cli/summary.hpp"
#include "host_tools/support/error.hpp"
#include "qcortex/settings.hpp"

namespace qcortex::host {
namespace {

constexpr const char* pca_count = "pca-patches";

}  // namespace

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
  const auto read = [&](auto& setting, const std::string& name, int least, int most) {
    if (arguments.has(name)) setting = arguments.integer(name, least, most);
  };
  read(settings.side, "patch-size", 2, 64);
  read(settings.components, "components", 1, max_inputs);
  read(settings.drop, "drop", 0, most_raw_inputs - 1);
  read(settings.patches, count, 2, 1'000'000'000);
  if (arguments.has("highpass")) settings.highpass = arguments.number("highpass", 0, 1e9);
  if (arguments.has("sample-rate")) {
    settings.sample_rate = arguments.number("sample-rate", 1e-9, 1e12);
  }
  if (arguments.has("window-sd")) {
    settings.window = arguments.number("window-sd", 0, 1e6);
    const double narrowest = settings.side.value_or(paper_side) / 10.0;
    if (*settings.window != 0 && *settings.window < narrowest) {
      fail("--window-sd must be 0, or at least {}: a tenth of the patch's side", narrowest);
    }
  }
  return settings;
}

Option dim_option() { return {"dim", "N", "the input is bare little-endian float32, N to a row"}; }

Option seed_option() { return {"seed", "N", "seed of every random choice", "1"}; }

int read_dim(const Arguments& arguments) {
  return arguments.has("dim") ? static_cast<int>(arguments.integer("dim", 1, most_raw_inputs)) : 0;
}

std::uint32_t read_seed(const Arguments& arguments) {
  return arguments.integer("seed", 0, std::numeric_limits<std::uint32_t>::max());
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
  const auto file = [&](const char* name) {
    if (arguments.has(name) && arguments.text(name).empty()) fail("--{} needs a file", name);
    return arguments.has(name) ? arguments.text(name) : "";
  };
  return {.paths = arguments.inputs(),
          .input = input_settings(arguments),
          .pca = pca_settings(arguments, pca_count),
          .whitening = file("whitening"),
          .whitened_by = file("whitened-by"),
          .dim = read_dim(arguments),
          .in_order = arguments.has("in-order"),
          .seed = read_seed(arguments),
          .threads = thread_count(arguments)};
}

std::unique_ptr<Feed> open_feed(const Arguments& arguments) {
  if (arguments.inputs().empty()) fail("no input is given");
  return open_feed(feed_settings(arguments));
}

}  // namespace qcortex::host
