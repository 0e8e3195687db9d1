#include "host_tools/studies/report/report_folder.hpp"

#include "host_tools/io/files/output_check.hpp"
#include "host_tools/io/files/output_file.hpp"

namespace qcortex::host {
namespace {

std::string page_path(const std::string& folder) {
  return folder + (folder.ends_with('/') ? "" : "/") + "report.html";
}

}  // namespace

void ReportFolder::keep(const std::string& key, const Table& table) {
  figures[key] = table.json();
  attach(key + ".csv", table.csv());
}

void ReportFolder::show(const std::string& key, const Table& table, std::string_view caption) {
  keep(key, table);
  page.table(table, caption);
}

std::string ReportFolder::write(const std::string& folder) const {
  constexpr auto any_file_name = nlohmann::json::error_handler_t::replace;
  const std::string prefix = folder + "/";
  for (const auto& [name, text] : files_) check_output(prefix + name, inputs);
  for (const auto& [name, text] : files_) write_file(prefix + name, text);
  write_file(folder + "/report.json", figures.dump(1, ' ', false, any_file_name) + "\n");
  write_file(page_path(folder), page.html());
  return page_path(folder);
}

void prepare_report_folder(const std::string& folder) {
  make_output_folder(folder);
  check_output(page_path(folder), OutputKind::page);
}

}  // namespace qcortex::host
