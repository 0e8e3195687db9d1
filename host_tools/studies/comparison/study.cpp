#include "host_tools/studies/comparison/study.hpp"

#include <fmt/core.h>

#include "host_tools/io/readers/image_source.hpp"
#include "host_tools/studies/comparison/formats.hpp"

namespace qcortex::host {

Experiment Study::experiment() const {
  return {view(data.train), view(data.held_out), patches, in_order, machine};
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
