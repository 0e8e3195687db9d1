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
  /// Makes `folder`, and refuses before any work is done if the report cannot be written there.
  ReportFolder(const std::string& folder, std::string_view title);

  std::string path(const std::string& name) const { return prefix_ + name; }

  /// Keeps `table` under `key` in the JSON and as `key`.csv.
  void keep(const std::string& key, const Table& table);
  /// Keeps it, and puts it on the page too.
  void show(const std::string& key, const Table& table, std::string_view caption = "");

  /// Adds another file.
  void attach(std::string name, std::string bytes) {
    files_.emplace_back(std::move(name), std::move(bytes));
  }

  /// Returns the path of the page.
  std::string write() const;

  Page page;
  nlohmann::ordered_json figures = {{"format_version", 1}};
  /// Files that were read. `write` refuses to replace one, and then writes nothing.
  std::vector<std::string> inputs;

 private:
  std::string prefix_;
  std::vector<std::pair<std::string, std::string>> files_;
};

}  // namespace qcortex::host
