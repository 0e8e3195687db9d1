#pragma once

#include <algorithm>
#include <cstdint>
#include <vector>

#include "host_tools/io/checks/excerpt.hpp"

namespace qcortex::host {

/// Finds where a recording stuck: runs of one row that are far longer than its other runs. Spike
/// trains and slow counts repeat rows all the time, so their runs must be longer to count.
class FreezeFinder {
 public:
  /// For rows that are all at hand, which a glance at a few of them usually clears.
  static Stretches find(const RowsView& rows) {
    for (Eigen::Index i = 1; i < rows.rows(); i += usual_runs - 1) {
      if (rows.row(i) != rows.row(i - 1)) continue;
      FreezeFinder finder;
      finder.add(rows);
      return finder.finish();
    }
    return {};
  }

  /// The next rows, in either precision.
  template <class Dense>
  void add(const Eigen::Map<const Dense>& rows) {
    const Eigen::Index width = rows.cols();
    const auto* row = rows.data();
    for (Eigen::Index i = 0; i < rows.rows(); ++i, row += width) {
      const bool repeats = i == 0 ? std::equal(row, row + width, last_.begin(), last_.end())
                                  : std::equal(row, row + width, row - width);
      if (!repeats) end_run();
      ++run_.count;
    }
    if (rows.rows() > 0) last_.assign(row - width, row);
  }

  /// Call it once, after the last row. Some rows always remain.
  Stretches finish() {
    end_run();
    std::uint64_t rows = run_.first;
    std::ranges::sort(long_runs_, std::ranges::greater(), &Stretch::count);
    auto run = long_runs_.begin();
    for (; run != long_runs_.end() && run->count / usual_runs >= (rows + runs_ / 2) / runs_;
         ++run) {
      rows -= run->count;
      --runs_;
    }
    long_runs_.erase(run, long_runs_.end());
    std::ranges::sort(long_runs_, {}, &Stretch::first);
    return long_runs_;
  }

 private:
  /// A frozen run is as long as this many runs of the mean length.
  static constexpr std::uint64_t usual_runs = 64;

  void end_run() {
    if (run_.count >= usual_runs) long_runs_.push_back(run_);
    if (run_.count > 0) ++runs_;
    run_ = {run_.first + run_.count, 0};
  }

  std::vector<double> last_;
  Stretch run_;
  std::uint64_t runs_ = 0;
  Stretches long_runs_;
};

}  // namespace qcortex::host
