#include "host_tools/io/checks/glitch_finder.hpp"

#include <algorithm>
#include <cmath>

namespace qcortex::host {
namespace {

using Eigen::Index;

constexpr std::size_t most_glitches = 8;
constexpr std::uint64_t fewest_rows = 200;  // among fewer, a gap can be chance
constexpr double least_gap = 4 * 4;         // in power, to the loudest sound row
constexpr double least_share = 0.02;        // of one channel's power; less does no harm
constexpr Index scale_rows = 127;

double middle(std::vector<double>& values) {
  const auto at = values.begin() + std::ssize(values) / 2;
  std::ranges::nth_element(values, at);
  return *at;
}

}  // namespace

// By medians, so that a channel that mostly rests, such as a spike train, has no say.
void GlitchFinder::set_scales(const MatrixView& rows) {
  centre_.resize(rows.cols());
  gains_.resize(rows.cols());
  const Index count = std::min(rows.rows(), scale_rows);
  std::vector<double> values(count);
  for (Index j = 0; j < rows.cols(); ++j) {
    for (Index i = 0; i < count; ++i) values[i] = rows(i * rows.rows() / count, j);
    centre_[j] = middle(values);
    for (double& value : values) value = std::abs(value - centre_[j]);
    const double spread = middle(values);
    gains_[j] = std::isnormal(spread) ? 1 / spread : 0;
  }
}

void GlitchFinder::add(const MatrixView& rows) {
  if (centre_.size() == 0) set_scales(rows);
  for (Index i = 0; i < rows.rows(); ++i) {
    const double power = (rows.row(i) - centre_).cwiseProduct(gains_).squaredNorm();
    if (power != latest_.power) {
      rank(latest_);
      latest_ = {{latest_.rows.first + latest_.rows.count, 0}, power};
    }
    ++latest_.rows.count;
  }
}

void GlitchFinder::rank(const Loud& loud) {
  const bool full = loudest_.size() > most_glitches;
  if (full && loud.power <= loudest_.back().power) {
    other_power_ += loud.power * loud.rows.count;
    return;
  }
  if (full) {
    other_power_ += loudest_.back().power * loudest_.back().rows.count;
    loudest_.pop_back();
  }
  loudest_.insert(
      std::ranges::upper_bound(loudest_, loud.power, std::ranges::greater(), &Loud::power), loud);
}

Stretches GlitchFinder::finish() {
  rank(latest_);
  const std::uint64_t rows = latest_.rows.first + latest_.rows.count;
  if (rows < fewest_rows || other_power_ == 0) return {};
  Stretches found;
  std::size_t glitches = 0;
  std::uint64_t count = 0;
  for (std::size_t i = 0; i + 1 < loudest_.size(); ++i) {
    found.push_back(loudest_[i].rows);
    count += loudest_[i].rows.count;
    const double power = loudest_[i].power;
    if (power > least_gap * loudest_[i + 1].power && count <= rows / 100 &&
        power * count > least_share * other_power_ / gains_.size()) {
      glitches = i + 1;
    }
  }
  found.resize(glitches);
  std::ranges::sort(found, {}, &Stretch::first);
  return found;
}

}  // namespace qcortex::host
