#include <nlohmann/json.hpp>

#include "host_tools/cli/options/input.hpp"
#include "host_tools/cli/terminal.hpp"
#include "host_tools/io/feeds/source.hpp"
#include "host_tools/io/files/output_check.hpp"
#include "host_tools/io/whitening/estimate.hpp"
#include "host_tools/io/whitening/whitening_file.hpp"

namespace qcortex::host {
namespace {

void summarise(const Arguments& arguments, const Whitening& whitening, const std::string& output) {
  const std::string from =
      whitening.side == 0
          ? fmt::format("{} samples of {} channels", whitening.samples, whitening.raw())
          : fmt::format("{0} patches of {1} x {1}", whitening.samples, whitening.side);
  print_summary(
      arguments,
      {{"samples", whitening.samples},
       {"raw_inputs", whitening.raw()},
       {"components", whitening.kept()},
       {"dropped", whitening.dropped},
       {"variance_kept", whitening.variance_kept()},
       {"variance_dropped",
        whitening.eigenvalues.head(whitening.dropped).sum() / whitening.eigenvalues.sum()},
       {"patch_size", whitening.side},
       {"window_sd", whitening.window},
       {"output", output}},
      fmt::format(
          "From {}, kept components {} to {}: {:.1f}% of the variance{}.\nWrote {}", from,
          whitening.dropped + 1, whitening.dropped + whitening.kept(),
          100 * whitening.variance_kept(),
          whitening.dropped == 0 ? "" : fmt::format(" after component {}", whitening.dropped),
          output));
}

int run(const Arguments& arguments) {
  const std::string output = arguments.text("output");
  const InputSettings input = input_settings(arguments);
  const PcaSettings pca = pca_settings(arguments, "patches");
  const std::uint32_t seed = read_seed(arguments);
  const int threads = thread_count(arguments);
  Source source = open_source(arguments.inputs(), input, read_dim(arguments));
  check_output(output, OutputKind::whitening, source.files);

  Whitening whitening;
  if (source.signals) {
    Screening recording(std::move(source.signals), threads);
    whitening = whiten_signals(recording, pca, input, threads);
  } else {
    PatchSampler sampler(source.images, pca.side_or_usual(input.colour), seed, threads);
    whitening = whiten_images(sampler, pca, input, threads);
  }
  save_whitening(whitening, output);
  summarise(arguments, whitening, output);
  return 0;
}

}  // namespace

Command whiten_command() {
  return {"whiten",
          "INPUT... -o whitening.npz",
          "find the PCA whitening of image patches or signals",
          "qcortex whiten photos -o whitening.npz",
          join({{{"output,o", "FILE", "the whitening to write"}},
                pca_options("patches"),
                {seed_option(), dim_option()},
                input_options(),
                common_options()}),
          run};
}

}  // namespace qcortex::host
