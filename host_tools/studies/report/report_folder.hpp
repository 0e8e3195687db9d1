#pragma once

#include <nlohmann/json.hpp>
#include <string>
#include <string_view>
#include <utility>
#include <vector>

#include "host_tools/studies/report/page.hpp"

namespace qcortex::host {

/// report.html, with the same figures as report.json and as one CSV file for each table.
class ReportFolder {
 public:
  explicit ReportFolder(std::string_view title) : page(title) {}

  /// Keeps `table` under `key` in the JSON and as `key`.csv.
  void keep(const std::string& key, const Table& table);
  /// Keeps it, and puts it on the page too.
  void show(const std::string& key, const Table& table, std::string_view caption = "");

  /// Adds another file.
  void attach(std::string name, std::string bytes) {
    files_.emplace_back(std::move(name), std::move(bytes));
  }

  /// Returns the path of the page.
  std::string write(const std::string& folder) const;

  Page page;
  nlohmann::ordered_json figures = {{"format_version", 1}};
  /// Files that were read. `write` refuses to replace one, and then writes nothing.
  std::vector<std::string> inputs;

 private:
  std::vector<std::pair<std::string, std::string>> files_;
};

/// Makes `folder`, and refuses before any work is done if the report cannot be written there.
void prepare_report_folder(const std::string& folder);

}  // namespace qcortex::host
