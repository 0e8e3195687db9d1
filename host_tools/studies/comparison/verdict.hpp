#pragma once

#include <algorithm>
#include <string>
#include <vector>

#include "host_tools/studies/report/report_folder.hpp"

namespace qcortex::host {

enum class Result { passed, failed, not_judged };

struct Check {
  std::string name;
  Result result;
  std::string finding;
};

inline Result result_of(bool passed) { return passed ? Result::passed : Result::failed; }

inline bool none_failed(const std::vector<Check>& checks) {
  return std::ranges::count(checks, Result::failed, &Check::result) == 0;
}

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
