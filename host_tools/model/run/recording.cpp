#include "host_tools/model/run/recording.hpp"

#include <nlohmann/json.hpp>

#include "host_tools/support/error.hpp"

namespace qcortex::host {
namespace {

std::vector<Snapshots::Series> series_of(const Settings& settings) {
  const Shape shape{settings.neurons, settings.inputs};
  return {{"weights", float32_element, shape},
          {"steps", float32_element, shape},
          {"updates", int64_element, {}}};
}

}  // namespace

Recording::Recording(const Model& start, std::uint64_t interval)
    : settings_(describe(start.design).dump()),
      snapshots_(interval, series_of(start.design.settings)) {
  add(start);
}

void Recording::go_on_from(const std::string& path) {
  const Npz file = Npz::load(path);
  const bool fits =
      file.has("settings") && file.text("settings") == settings_ && !file.has("state");
  if (!fits || !snapshots_.go_on_from(file)) {
    fail("{} is not the record of the resumed run; give `record` another name", path);
  }
}

void Recording::add(const Model& model) {
  const Rows weights = model.weights.cast<float>();
  const Rows steps = model.steps.cast<float>();
  snapshots_.add(model.counters.patches, {bytes_of(std::span(weights.data(), weights.size())),
                                          bytes_of(std::span(steps.data(), steps.size())),
                                          bytes_of(std::span(&model.counters.updates, 1))});
}

void Recording::save(const std::string& path) const {
  Npz file;
  file.put_integer("format_version", 1);
  file.put_text("settings", settings_);
  snapshots_.put(file);
  file.save(path);
}

}  // namespace qcortex::host
