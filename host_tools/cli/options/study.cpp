#include "host_tools/cli/options/study.hpp"

#include "host_tools/cli/options/input.hpp"
#include "host_tools/cli/options/rule.hpp"
#include "host_tools/studies/comparison/judge.hpp"
#include "host_tools/support/error.hpp"

namespace qcortex::host {

Options study_options() {
  return join({design_options(),
               {{"patches", "N", "patches for each run (default: until it has converged)"},
                {"separation-loss", "DB",
                 "how much less well than float a recording's sources may be separated",
                 fmt::format("{}", Margins().separation)}},
               feed_options(),
               machine_options()});
}

double read_separation_margin(const Arguments& arguments) {
  return arguments.number("separation-loss", 0, 200);
}

Study open_study(const Arguments& arguments) {
  if (arguments.inputs().empty()) fail("name the input to learn from: photographs, a file or -");
  if (arguments.text("precision") == "float") {
    fail("float is what the design is held against: choose --precision q16 or q8");
  }
  const FeedSettings feed = feed_settings(arguments);
  Dataset data = open_dataset(feed, usual_patches);
  const bool pipe = feed.paths.front() == "-";
  const auto design_for_data = [&] {
    const bool shuffled_file = is_recording(data) && !feed.in_order && !pipe;
    return make_design(read_rule_choices(arguments), static_cast<int>(data.train.cols()),
                       shuffled_file ? data.train.rows() : 0, content_under(data.whitening.get()));
  };
  Design design = design_for_data();
  // How many patches it takes not to overfit follows from the design, and so from the data.
  const Eigen::Index needed = distinct_patches_needed(design.settings);
  if (data.train.rows() == usual_patches && needed > usual_patches && !pipe) {
    data = open_dataset(feed, needed);
    design = design_for_data();
  }
  std::optional<std::uint64_t> patches;
  arguments.read(patches, "patches", design.settings.window, 1'000'000'000'000);
  return {std::move(data), design, patches, feed.in_order, read_machine(arguments)};
}

}  // namespace qcortex::host
