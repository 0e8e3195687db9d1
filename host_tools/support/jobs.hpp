#pragma once

#include <functional>
#include <string>
#include <vector>

namespace qcortex::host {

using Jobs = std::vector<std::function<void()>>;

/// Starts `jobs` in order on up to `threads` threads, and shows the progress.
void run_jobs(const std::string& label, const Jobs& jobs, int threads);

}  // namespace qcortex::host
