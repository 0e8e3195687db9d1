#include "host_tools/model/run/snapshots.hpp"

#include <algorithm>
#include <utility>

namespace qcortex::host {
namespace {

constexpr std::size_t most_bytes = 16'000'000;
constexpr std::size_t least_snapshots = 4;

Shape stacked(Shape shape, std::uint64_t snapshots) {
  shape.insert(shape.begin(), snapshots);
  return shape;
}

}  // namespace

Snapshots::Snapshots(std::uint64_t interval, std::vector<Series> series)
    : interval_(interval), series_(std::move(series)) {}

void Snapshots::add(std::uint64_t patches, const std::vector<std::string_view>& values) {
  if (!patches_.empty() && patches_.back() == patches) return;
  patches_.push_back(patches);
  for (std::size_t k = 0; k < series_.size(); ++k) series_[k].bytes += values[k];
  const bool keeps_newest = patches_.size() % 2 == 1;
  if (keeps_newest && patches_.size() > least_snapshots && series_[0].bytes.size() > most_bytes)
    thin();
}

void Snapshots::thin() {
  interval_ *= 2;
  const auto keep_every_other = [snapshots = patches_.size()](auto& values) {
    const std::size_t size = values.size() / snapshots;
    for (std::size_t kept = 2; kept < snapshots; kept += 2) {
      std::copy_n(values.data() + kept * size, size, values.data() + kept / 2 * size);
    }
    values.resize((snapshots + 1) / 2 * size);
  };
  keep_every_other(patches_);
  for (Series& series : series_) keep_every_other(series.bytes);
}

bool Snapshots::go_on_from(const Npz& file) {
  const Vector patches = file.vector("patches");
  const auto all = static_cast<std::uint64_t>(patches.size());
  const auto fits = [&](const Series& series) {
    if (!file.has(series.key)) return false;
    const NpyArray array = file.array(series.key);
    return array.element == series.element && array.shape == stacked(series.shape, all) &&
           !array.fortran_order;
  };
  if (all == 0 || !std::ranges::all_of(series_, fits)) return false;
  const Eigen::Index earlier = (patches.array() < static_cast<double>(patches_.front())).count();
  for (Series& series : series_) {
    const std::string_view bytes = file.array(series.key).data;
    series.bytes.insert(0, bytes.substr(0, bytes.size() / all * earlier));
  }
  patches_.insert(patches_.begin(), patches.data(), patches.data() + earlier);
  return true;
}

void Snapshots::put(Npz& file) const {
  file.put_array("patches", int64_element, {patches_.size()}, bytes_of(std::span(patches_)));
  for (const Series& series : series_) {
    file.put_array(series.key, series.element, stacked(series.shape, patches_.size()),
                   series.bytes);
  }
}

}  // namespace qcortex::host
