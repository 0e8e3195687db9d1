#include "host_tools/studies/comparison/study.hpp"

#include <fmt/core.h>

#include "host_tools/io/readers/image_source.hpp"
#include "host_tools/numerics/pca/whitening.hpp"
#include "host_tools/studies/comparison/formats.hpp"
#include "host_tools/studies/report/text.hpp"

namespace qcortex::host {

bool is_recording(const Dataset& data) { return !data.whitening || data.whitening->side == 0; }

Experiment Study::experiment() const {
  return {.training = view(data.train),
          .held_out = view(data.held_out),
          .patches = patches.value_or(0),
          .in_order = in_order,
          .machine = machine,
          .has_sources = is_recording(data)};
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
  settings["patches"] = study.patches.value_or(patches_to_finish(study.design.settings));
  report.figures["settings"] = settings;
  report.page.heading("Settings");
  report.page.paragraph(settings_in_words(settings));
  report.page.code(format_options(study.design.settings.formats));
}

}  // namespace qcortex::host
