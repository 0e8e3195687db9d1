#include "host_tools/support/jobs.hpp"

#include <mutex>

#include "host_tools/support/feedback.hpp"
#include "host_tools/support/parallel.hpp"

namespace qcortex::host {

void run_jobs(const std::string& label, const Jobs& jobs, int threads) {
  Progress progress(label, jobs.size());
  std::mutex showing;
  std::uint64_t done = 0;
  parallel_for(jobs.size(), threads, [&](std::size_t job) {
    jobs[job]();
    const std::lock_guard lock(showing);
    progress.show(++done);
  });
}

}  // namespace qcortex::host
