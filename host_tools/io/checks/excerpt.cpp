#include "host_tools/io/checks/excerpt.hpp"

#include <algorithm>
#include <bit>
#include <utility>

namespace qcortex::host {
namespace {

constexpr std::uint64_t shortest_break = 8;  // a baseline may have jumped in such a gap

std::uint64_t end_of(const Stretch& stretch) { return stretch.first + stretch.count; }

}  // namespace

void append(Stretches& stretches, Stretch rows) {
  if (stretches.empty() || end_of(stretches.back()) < rows.first) return stretches.push_back(rows);
  stretches.back().count = std::max(stretches.back().count, end_of(rows) - stretches.back().first);
}

Stretches united(Stretches stretches) {
  std::ranges::sort(stretches, {}, &Stretch::first);
  Stretches result;
  for (const Stretch& rows : stretches) append(result, rows);
  return result;
}

std::uint64_t rows_in(const Stretches& stretches) {
  std::uint64_t rows = 0;
  for (const Stretch& stretch : stretches) rows += stretch.count;
  return rows;
}

Eigen::Index block_rows(const SignalSource& source, Reach reach) {
  const unsigned values = reach == Reach::cache   ? 1 << 15
                          : source.holds_floats() ? 1 << 21
                                                  : 1 << 20;
  return std::max(512U, std::bit_floor(values / source.info().columns));
}

Stretches Excerpt::leave_out(const Stretches& stretches) {
  Stretches added;
  for (auto [first, count] : stretches) {
    for (std::uint64_t piece = 0; count > 0; first += piece, count -= piece) {
      piece = unbroken(first, count);
      added.push_back({in_whole(first), piece});
    }
  }
  gaps_.insert(gaps_.end(), added.begin(), added.end());
  gaps_ = united(std::move(gaps_));

  seams_.clear();
  info_.breaks.clear();
  std::uint64_t missing = 0;
  auto old_break = whole_.info().breaks.begin();
  const auto move_breaks = [&](const Stretch& gap) {
    for (; old_break != whole_.info().breaks.end() && *old_break <= end_of(gap); ++old_break) {
      info_.breaks.push_back(std::min(*old_break, gap.first) - missing);
    }
  };
  for (const Stretch& gap : gaps_) {
    move_breaks(gap);
    seams_.push_back(gap.first - missing);
    if (gap.count >= shortest_break) info_.breaks.push_back(seams_.back());
    missing += gap.count;
  }
  const std::uint64_t length = whole_.info().rows.value_or(0);
  move_breaks({length, 0});
  info_.rows = length - missing;
  info_.bad.clear();
  seek(0);
  return added;
}

std::size_t Excerpt::gaps_before(std::uint64_t row) const {
  return std::ranges::upper_bound(seams_, row) - seams_.begin();
}

std::uint64_t Excerpt::in_whole(std::uint64_t row) const {
  const std::size_t gaps = gaps_before(row);
  return gaps == 0 ? row : row - seams_[gaps - 1] + end_of(gaps_[gaps - 1]);
}

std::uint64_t Excerpt::unbroken(std::uint64_t row, std::uint64_t most) const {
  const std::size_t gaps = gaps_before(row);
  return gaps == seams_.size() ? most : std::min(most, seams_[gaps] - row);
}

void Excerpt::seek(std::uint64_t row) { whole_.seek(in_whole(row_ = row)); }

template <class Dense>
Eigen::Map<const Dense> Excerpt::take(Eigen::Index most, Dense& joined,
                                      Eigen::Map<const Dense> (SignalSource::*read)(Eigen::Index)) {
  if (std::cmp_greater(unbroken(row_, most + 1), most)) {
    const auto rows = (whole_.*read)(most);
    row_ += rows.rows();
    return rows;
  }
  joined.resize(std::min<Eigen::Index>(most, info_.rows.value_or(0) - row_), info_.columns);
  for (Eigen::Index done = 0; done < joined.rows();) {
    const auto rows = (whole_.*read)(unbroken(row_, joined.rows() - done));
    if (rows.rows() == 0) return {joined.data(), done, joined.cols()};
    joined.middleRows(done, rows.rows()) = rows;
    done += rows.rows();
    seek(row_ + rows.rows());
  }
  return {joined.data(), joined.rows(), joined.cols()};
}

RowsView Excerpt::next(Eigen::Index most) { return take(most, singles_, &SignalSource::next); }

MatrixView Excerpt::next_exact(Eigen::Index most) {
  return take(most, doubles_, &SignalSource::next_exact);
}

}  // namespace qcortex::host
