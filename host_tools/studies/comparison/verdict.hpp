#pragma once

#include <string>
#include <vector>

#include "host_tools/studies/comparison/check.hpp"
#include "host_tools/studies/report/report_folder.hpp"

namespace qcortex::host {

/// What a comparison concludes, in plain words.
struct Verdict {
  bool passed() const { return none_failed(checks); }

  /// Puts it at the present place in `report`.
  void add_to(ReportFolder& report) const;
  /// For a terminal. It ends by naming the report.
  std::string words(const std::string& report_path) const;

  std::vector<Check> checks = {};
  std::string headline = {};
  std::string explanation = {};
};

}  // namespace qcortex::host
