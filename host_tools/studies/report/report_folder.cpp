#include "host_tools/studies/report/report_folder.hpp"

#include "host_tools/io/files/output_check.hpp"
#include "host_tools/io/files/output_file.hpp"

namespace qcortex::host {

ReportFolder::ReportFolder(const std::string& folder, std::string_view title)
    : page(title), prefix_(folder.ends_with('/') ? folder : folder + '/') {
  make_output_folder(folder);
  check_output(path("report.html"), OutputKind::page);
}

void ReportFolder::keep(const std::string& key, const Table& table) {
  figures[key] = table.json();
  attach(key + ".csv", table.csv());
}

void ReportFolder::show(const std::string& key, const Table& table, std::string_view caption) {
  keep(key, table);
  page.table(table, caption);
}

std::string ReportFolder::write() const {
  constexpr auto any_file_name = nlohmann::json::error_handler_t::replace;
  for (const auto& [name, bytes] : files_) check_output(path(name), inputs);
  for (const auto& [name, bytes] : files_) write_file(path(name), bytes);
  write_file(path("report.json"), figures.dump(1, ' ', false, any_file_name) + "\n");
  write_file(path("report.html"), page.html());
  return path("report.html");
}

}  // namespace qcortex::host
