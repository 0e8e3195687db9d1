#pragma once

#include <algorithm>
#include <string>
#include <vector>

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

}  // namespace qcortex::host
