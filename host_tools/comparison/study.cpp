#include "host_tools/comparison/study.hpp"

#include <fmt/core.h>

#include "host_tools/comparison/formats.hpp"
#include "host_tools/input/image_source.hpp"
#include "host_tools/learning/options.hpp"
#include "host_tools/support/error.hpp"

namespace qcortex::host {

Experiment Study::experiment() const {
  return {view(data.train), view(data.held_out), patches, in_order, machine};
}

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

std::string setting_text(const nlohmann::ordered_json& value) {
  if (value.is_string()) return value;
  return value.is_number_float() ? fmt::format("{:.4g}", value.get<double>()) : value.dump();
}

void report_data(const Dataset& data, ReportFolder& report) {
  report.page.heading("Data");
  report.page.paragraph(fmt::format("{} training and {} held-out patches of {} white inputs.",
                                    data.train.rows(), data.held_out.rows(), data.train.cols()));
  report.figures["files"] = report.inputs = data.files;
  constexpr std::size_t most_shown = 20;
  std::string names;
  for (std::size_t i = 0; i < std::min(data.files.size(), most_shown); ++i) {
    names += data.files[i] + "\n";
  }
  if (data.files.size() > most_shown) {
    names += fmt::format("and {} more", data.files.size() - most_shown);
  }
  report.page.code(names);
}

void report_study(const Study& study, ReportFolder& report) {
  report_data(study.data, report);
  if (study.built_in) report.page.code(built_in_credits());
  nlohmann::ordered_json settings = describe(study.design);
  settings["patches"] = study.patches;
  report.figures["settings"] = settings;
  settings.erase("formats");
  std::string words;
  for (const auto& [name, value] : settings.items()) {
    words += fmt::format("{}{} {}", words.empty() ? "" : ", ", name, setting_text(value));
  }
  report.page.heading("Settings");
  report.page.paragraph(words + ".");
  report.page.code(format_options(study.design.settings.formats));
}

}  // namespace qcortex::host
