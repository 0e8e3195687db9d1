#include "host_tools/numerics/sources/beats.hpp"

#include <cmath>

#include "host_tools/numerics/analysis/statistics.hpp"

namespace qcortex::host {
namespace {

using Eigen::ArrayXf;
using Eigen::Index;

// In seconds.
constexpr double segment_time = 10;
constexpr double longest_interval = 2;
constexpr double shortest_interval = 0.15;
constexpr double beat_time = 0.1;

/// How far each value lies from the mean of those within `reach`, which leaves out slow waves.
ArrayXf brief_part(const ArrayXf& series, Index reach) {
  Eigen::ArrayXd sums = Eigen::ArrayXd::Zero(series.size() + 1);
  for (Index i = 0; i < series.size(); ++i) sums[i + 1] = sums[i] + series[i];
  const Index width = 2 * reach + 1;
  const Index count = series.size() - 2 * reach;
  const ArrayXf means = ((sums.tail(count) - sums.head(count)) / width).cast<float>();
  return (series.segment(reach, count) - means).abs();
}

/// The median of the largest values in stretches that must each hold a beat.
double typical_peak(const ArrayXf& sizes, Index stretch) {
  const Index count = std::max<Index>(1, sizes.size() / stretch);
  const Index length = sizes.size() / count;
  std::vector<double> peaks(count);
  for (Index i = 0; i < count; ++i) peaks[i] = sizes.segment(i * length, length).maxCoeff();
  return median(peaks);
}

/// Where `sizes` pass `least` and are the largest within `reach`.
std::vector<Index> peaks_of(const ArrayXf& sizes, double least, Index reach) {
  std::vector<Index> peaks;
  for (Index i = 0; i < sizes.size(); ++i) {
    if (sizes[i] <= least) continue;
    const Index first = std::max<Index>(0, i - reach);
    if (sizes.segment(first, std::min(sizes.size(), i + reach) - first).maxCoeff() > sizes[i]) {
      continue;
    }
    peaks.push_back(i);
    i += reach;
  }
  return peaks;
}

}  // namespace

BeatMeter::BeatMeter(Index sources, double rate)
    : averaged_(static_cast<Index>(std::clamp(rate / 250, 1.0, 1e4))),
      rate_(std::min(rate / static_cast<double>(averaged_), 500.0)),
      rows_(sources, averaged_, averaged_),
      samples_(sources, samples_in(segment_time), samples_in(segment_time)),
      tallies_(sources) {}

Index BeatMeter::samples_in(double seconds) const {
  return std::max<Index>(1, std::lround(seconds * rate_));
}

void BeatMeter::add(RowsView rows) {
  Rows mean(1, rows.cols());
  rows_.add(rows, [&](RowsView group) {
    mean = group.colwise().mean();
    samples_.add(view(mean), [&](RowsView segment) { add_segment(segment); });
  });
}

void BeatMeter::add_segment(RowsView segment) {
  if (segment.rows() < samples_in(longest_interval) + 2 * samples_in(beat_time)) return;
  for (Index source = 0; source < segment.cols(); ++source) {
    add_series(segment.col(source), tallies_[source]);
  }
}

void BeatMeter::add_series(const ArrayXf& series, Tally& tally) const {
  ArrayXf sizes = brief_part(series, samples_in(beat_time / 2));
  const double height = typical_peak(sizes, samples_in(longest_interval));
  const std::vector<Index> peaks = peaks_of(sizes, height / 2, samples_in(shortest_interval));
  tally.beats += std::ssize(peaks);
  for (std::size_t i = 2; i < peaks.size(); ++i) {
    const auto interval = static_cast<double>(peaks[i] - peaks[i - 1]);
    const auto before = static_cast<double>(peaks[i - 1] - peaks[i - 2]);
    ++tally.pairs;
    if (std::abs(interval - before) > 0.15 * before) continue;
    ++tally.even_pairs;
    tally.even_samples += interval;
  }
  const auto middle = sizes.begin() + sizes.size() / 2;
  std::nth_element(sizes.begin(), middle, sizes.end());
  tally.heights += height;
  tally.floors += *middle;
}

std::vector<Beats> BeatMeter::finish() {
  add_segment(samples_.rest());
  std::vector<Beats> all(tallies_.size());
  std::ranges::transform(tallies_, all.begin(), [&](const Tally& tally) -> Beats {
    if (tally.even_pairs == 0) return {tally.beats};
    const auto even = static_cast<double>(tally.even_pairs);
    return {tally.beats, even / static_cast<double>(tally.pairs), tally.even_samples / even / rate_,
            tally.heights / tally.floors};
  });
  return all;
}

}  // namespace qcortex::host
