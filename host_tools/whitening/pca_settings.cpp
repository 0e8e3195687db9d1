#include "host_tools/whitening/pca_settings.hpp"

#include "host_tools/support/error.hpp"
#include "qcortex/settings.hpp"

namespace qcortex::host {

Options pca_options(const std::string& count) {
  return {
      {"patch-size", "N", "side of an image patch, in pixels (default 30)"},
      {"window-sd", "PIXELS",
       "standard deviation of the Gaussian window; 0 for none (default: half the side)"},
      {"components", "N", "principal components to keep (default: 99 of images, all of signals)"},
      {"drop", "N", "leading components to leave out (default: 1 of images, 0 of signals)"},
      {count, "N", "image patches from which to take a plain PCA (the paper has 40000)"},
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
  if (arguments.has("window-sd")) {
    settings.window = arguments.number("window-sd", 0, 1e6);
    const double narrowest = settings.side.value_or(paper_side) / 10.0;
    if (*settings.window != 0 && *settings.window < narrowest) {
      fail("--window-sd must be 0, or at least {}: a tenth of the patch's side", narrowest);
    }
  }
  return settings;
}

}  // namespace qcortex::host
