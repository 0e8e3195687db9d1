#include "host_tools/device/golden/golden.hpp"

#include <nlohmann/json.hpp>

#include "host_tools/cli/options/feed.hpp"
#include "host_tools/cli/options/rule.hpp"
#include "host_tools/cli/summary.hpp"
#include "host_tools/support/error.hpp"

namespace qcortex::host {
namespace {

int run(const Arguments& arguments) {
  const std::string folder = arguments.text("output");
  const auto windows = static_cast<int>(arguments.integer("windows", 1, 1'000'000));
  const auto feed = open_feed(arguments);
  const Design design = read_design(arguments, feed->inputs());
  if (design.floating) fail("golden vectors are integers: choose --precision q16 or q8");
  const std::uint64_t updates =
      write_golden_vectors(design.settings, *feed, windows, read_machine(arguments).kernel, folder);
  print_summary(arguments, {{"windows", windows}, {"updates", updates}, {"output", folder}},
                fmt::format("Wrote {} windows of {} patches, and {} updates, to {}", windows,
                            design.settings.window, updates, folder));
  return 0;
}

}  // namespace

Command golden_command() {
  const Options own{{"output,o", "DIR", "the folder for the $readmemh files and the settings"},
                    {"windows", "N", "how many windows to record", "3"}};
  return {"golden",
          "INPUT... -o DIR",
          "write each stage's integers, for a hardware test bench",
          "qcortex golden photos --precision q8 --neurons 8 -o vectors",
          join({own, design_options(), feed_options(), machine_options(), common_options()}),
          run};
}

}  // namespace qcortex::host
