#include "host_tools/cli/options/study.hpp"

#include "host_tools/cli/options/feed.hpp"
#include "host_tools/cli/options/rule.hpp"
#include "host_tools/support/error.hpp"

namespace qcortex::host {

Options study_options() {
  return join({design_options(),
               {{"patches", "N", "patches for each run (default: enough to finish learning)"}},
               feed_options(),
               machine_options()});
}

Study open_study(const Arguments& arguments) {
  if (arguments.inputs().empty()) fail("name the input to learn from: photographs, a file or -");
  if (arguments.text("precision") == "float") {
    fail("float is what the design is held against: choose --precision q16 or q8");
  }
  const FeedSettings feed = feed_settings(arguments);
  Dataset data = open_dataset(feed, usual_patches);
  const Design design = read_design(arguments, static_cast<int>(data.train.cols()));
  // How many patches it takes not to overfit follows from the design, and so from the data.
  const Eigen::Index needed = distinct_patches_needed(design.settings);
  if (data.train.rows() == usual_patches && needed > usual_patches && feed.paths.front() != "-") {
    data = open_dataset(feed, needed);
  }
  const std::uint64_t patches =
      arguments.has("patches")
          ? arguments.integer("patches", design.settings.window, 1'000'000'000'000)
          : patches_to_finish(design.settings);
  return {std::move(data), design, patches, feed.in_order, read_machine(arguments)};
}

}  // namespace qcortex::host
