#include "host_tools/io/checks/frozen.hpp"

#include <algorithm>
#include <utility>
#include <vector>

#include "host_tools/io/checks/excerpt.hpp"

namespace qcortex::host {
namespace {

/// The shortest run that is frozen, where runs have this mean length.
constexpr std::uint64_t frozen_from(std::uint64_t mean) { return 64 * mean - 40; }

class Runs {
 public:
  /// Ends a run before this row.
  void cut(std::uint64_t row) {
    const std::uint64_t length = row - start_;
    if (length >= frozen_from(1)) long_.push_back({start_, length});
    start_ = row;
    ++count_;
  }

  Stretches frozen(std::uint64_t rows) {
    cut(rows);
    std::ranges::sort(long_, std::ranges::greater(), &Stretch::count);
    // The longest go first, lest they hide the others by raising the mean.
    auto run = long_.begin();
    for (; run != long_.end() && run->count >= frozen_from((rows + count_ / 2) / count_); ++run) {
      rows -= run->count;
      --count_;
    }
    return {long_.begin(), run};
  }

 private:
  std::uint64_t start_ = 0;
  std::uint64_t count_ = 0;
  Stretches long_;
};

}  // namespace

Stretches find_frozen(SignalSource& source) {
  std::vector<Runs> channels(source.info().columns);
  Runs whole_rows;
  Eigen::RowVectorXd last;
  for_each_block(source, &SignalSource::next_exact, [&](MatrixView rows, std::uint64_t first) {
    if (first == 0) last = rows.row(0);
    for (Eigen::Index i = 0; i < rows.rows(); ++i) {
      bool moved = false;
      for (Eigen::Index j = 0; j < rows.cols(); ++j) {
        if (std::exchange(last[j], rows(i, j)) == rows(i, j)) continue;
        channels[j].cut(first + i);
        moved = true;
      }
      if (moved) whole_rows.cut(first + i);
    }
  });

  const std::uint64_t rows = source.info().rows.value_or(0);
  const Stretches stopped = united(whole_rows.frozen(rows));
  const std::uint64_t moving = rows - rows_in(stopped);
  Stretches all = stopped;
  for (Runs& channel : channels) {
    // A channel that mostly rests, such as a trigger, has no say.
    const Stretches stuck = channel.frozen(rows);
    if (rows_in(stuck) + moving / 2 < rows) all.insert(all.end(), stuck.begin(), stuck.end());
  }
  all = united(std::move(all));
  return rows_in(all) + moving / 4 < rows ? all : stopped;
}

}  // namespace qcortex::host
