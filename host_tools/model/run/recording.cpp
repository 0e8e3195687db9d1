#include "host_tools/model/run/recording.hpp"

#include <algorithm>
#include <cstring>
#include <nlohmann/json.hpp>

#include "host_tools/io/files/npz.hpp"
#include "host_tools/support/error.hpp"

namespace qcortex::host {
namespace {

constexpr std::size_t most_values = 4'000'000;
constexpr std::size_t least_snapshots = 4;

}  // namespace

Recording::Recording(const Model& start, std::uint64_t interval)
    : settings_(describe(start.design).dump()),
      neurons_(start.weights.rows()),
      inputs_(start.weights.cols()),
      interval_(interval) {
  add(start);
}

void Recording::go_on_from(const std::string& path) {
  const Npz file = Npz::load(path);
  const auto require = [&](bool fits) {
    if (!fits) fail("{} is not the record of the resumed run; give `record` another name", path);
  };
  require(file.has("settings") && file.text("settings") == settings_ && !file.has("state"));
  const Vector patches = file.vector("patches");
  const auto all = static_cast<std::uint64_t>(patches.size());
  const std::size_t earlier = (patches.array() < static_cast<double>(patches_.front())).count();
  const auto put_first = [&](auto& values, const std::string& key, Element element,
                             const Shape& shape) {
    const NpyArray array = file.array(key);
    require(array.element == element && array.shape == shape && !array.fortran_order && all > 0);
    const std::size_t count = array.count() / all * earlier;
    values.insert(values.begin(), count, 0);
    std::memcpy(values.data(), array.data.data(), count * element.size);
  };
  put_first(weights_, "weights", float32_element, {all, neurons_, inputs_});
  put_first(steps_, "steps", float32_element, {all, neurons_, inputs_});
  put_first(updates_, "updates", int64_element, {all});
  put_first(patches_, "patches", int64_element, {all});
}

void Recording::add(const Model& model) {
  if (!patches_.empty() && patches_.back() == model.counters.patches) return;
  patches_.push_back(model.counters.patches);
  updates_.push_back(model.counters.updates);
  const std::size_t size = neurons_ * inputs_;
  weights_.insert(weights_.end(), model.weights.data(), model.weights.data() + size);
  steps_.insert(steps_.end(), model.steps.data(), model.steps.data() + size);
  const bool keeps_newest = patches_.size() % 2 == 1;
  if (keeps_newest && patches_.size() > least_snapshots && weights_.size() > most_values) thin();
}

void Recording::thin() {
  interval_ *= 2;
  const auto keep_every_other = [snapshots = patches_.size()](auto& values) {
    const std::size_t size = values.size() / snapshots;
    for (std::size_t kept = 2; kept < snapshots; kept += 2) {
      std::copy_n(values.begin() + kept * size, size, values.begin() + kept / 2 * size);
    }
    values.resize((snapshots + 1) / 2 * size);
  };
  keep_every_other(patches_);
  keep_every_other(updates_);
  keep_every_other(weights_);
  keep_every_other(steps_);
}

void Recording::save(const std::string& path) const {
  const std::uint64_t snapshots = patches_.size();
  Npz file;
  file.put_integer("format_version", 1);
  file.put_text("settings", settings_);
  file.put_array("patches", int64_element, {snapshots}, bytes_of(std::span(patches_)));
  file.put_array("updates", int64_element, {snapshots}, bytes_of(std::span(updates_)));
  file.put_array("weights", float32_element, {snapshots, neurons_, inputs_},
                 bytes_of(std::span(weights_)));
  file.put_array("steps", float32_element, {snapshots, neurons_, inputs_},
                 bytes_of(std::span(steps_)));
  file.save(path);
}

}  // namespace qcortex::host
