#include "host_tools/io/checks/excerpt.hpp"

#include <fmt/core.h>

#include <algorithm>

namespace qcortex::host {

std::string describe(const Stretches& stretches, std::string_view kind) {
  constexpr std::size_t most_named = 8;
  std::uint64_t rows = 0;
  std::string places;
  for (std::size_t i = 0; i < stretches.size(); ++i) {
    const auto [first, count] = stretches[i];
    rows += count;
    if (i == most_named) places += ", ...";
    if (i >= most_named) continue;
    places += fmt::format("{}{}", i == 0 ? "" : ", ", first + 1);
    if (count > 1) places += fmt::format(" to {}", first + count);
  }
  return fmt::format("{0} {1} row{2} (row{2} {3})", rows, kind, rows == 1 ? "" : "s", places);
}

Stretches Excerpt::leave_out(const Stretches& stretches) {
  Stretches added;
  for (auto [first, count] : stretches) {
    if (info_.rows) *info_.rows -= count;
    while (count > 0) {  // an earlier gap may cut the stretch
      const std::uint64_t start = in_whole(first);
      const auto gap = std::ranges::lower_bound(gaps_, start, {}, &Stretch::first);
      const std::uint64_t piece = gap == gaps_.end() ? count : std::min(count, gap->first - start);
      added.push_back({start, piece});
      first += piece;
      count -= piece;
    }
  }
  gaps_.insert(gaps_.end(), added.begin(), added.end());
  std::ranges::sort(gaps_, {}, &Stretch::first);
  seek(0);
  return added;
}

std::uint64_t Excerpt::in_whole(std::uint64_t row) const {
  for (const Stretch& gap : gaps_) {
    if (gap.first > row) break;
    row += gap.count;
  }
  return row;
}

void Excerpt::seek(std::uint64_t row) { whole_.seek(at_ = in_whole(row)); }

template <class Dense>
Eigen::Map<const Dense> Excerpt::take(Eigen::Index most, Dense& joined,
                                      Eigen::Map<const Dense> (SignalSource::*read)(Eigen::Index)) {
  const auto advance = [&](std::uint64_t count) {
    const auto rows = (whole_.*read)(static_cast<Eigen::Index>(count));
    at_ += rows.rows();
    return rows;
  };
  auto gap = std::ranges::lower_bound(gaps_, at_, {}, &Stretch::first);
  if (gap == gaps_.end() || gap->first >= at_ + most) return advance(most);

  joined.resize(most, info_.columns);
  Eigen::Index done = 0;
  for (;; ++gap) {
    const std::uint64_t wanted = most - done;
    const bool cut = gap != gaps_.end() && gap->first < at_ + wanted;
    if (const std::uint64_t count = cut ? gap->first - at_ : wanted; count > 0) {
      const auto rows = advance(count);
      joined.middleRows(done, rows.rows()) = rows;
      done += rows.rows();
    }
    if (!cut) return {joined.data(), done, info_.columns};
    // Reading through the gap is cheaper than seeking in a table.
    const std::uint64_t block = (1 << 17) / info_.columns + 1;
    for (std::uint64_t passed = 0; passed < gap->count; passed += block) {
      advance(std::min(block, gap->count - passed));
    }
  }
}

RowsView Excerpt::next(Eigen::Index most) { return take(most, singles_, &SignalSource::next); }

MatrixView Excerpt::next_exact(Eigen::Index most) {
  return take(most, doubles_, &SignalSource::next_exact);
}

}  // namespace qcortex::host
