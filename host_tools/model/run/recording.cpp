#include "host_tools/model/run/recording.hpp"

#include <nlohmann/json.hpp>

#include <cstring>
#include "host_tools/model/numbering.hpp"
#include "host_tools/support/error.hpp"

namespace qcortex::host {
namespace {

std::vector<Snapshots::Series> series_of(const Settings& settings) {
  const Shape shape{settings.neurons, settings.inputs};
  return {{"weights", float32_element, shape},
          {"steps", float32_element, shape},
          {"updates", int64_element, {}}};
}

void move_rows(Eigen::Ref<Rows> rows, const std::vector<int>& from, const std::vector<int>& to,
               bool with_signs) {
  if (from == to) return;
  const Rows before = rows;
  for (std::size_t n = 0; n < from.size(); ++n) {
    const float sign = with_signs && (from[n] < 0) != (to[n] < 0) ? -1 : 1;
    rows.row(row_of_output(to[n])) = sign * before.row(row_of_output(from[n])).array() + 0.0F;
  }
}

}  // namespace

Recording::Recording(const Model& start, std::uint64_t interval)
    : outputs_(outputs_of(start)),
      settings_(describe(start.design).dump()),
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
  Rows weights = model.weights.cast<float>();
  Rows steps = model.steps.cast<float>();
  move_rows(weights, outputs_of(model), outputs_, true);
  move_rows(steps, outputs_of(model), outputs_, false);
  snapshots_.add(model.counters.patches, {bytes_of(std::span(weights.data(), weights.size())),
                                          bytes_of(std::span(steps.data(), steps.size())),
                                          bytes_of(std::span(&model.counters.updates, 1))});
}

void Recording::renumber(const std::vector<int>& outputs) {
  for (const std::size_t index : {0, 1}) {
    Snapshots::Series& series = snapshots_.series(index);
    Rows rows(series.shape[0], series.shape[1]);
    const std::size_t size = rows.size() * sizeof(float);
    for (std::size_t start = 0; start < series.bytes.size(); start += size) {
      std::memcpy(rows.data(), &series.bytes[start], size);
      move_rows(rows, outputs_, outputs, index == 0);
      std::memcpy(&series.bytes[start], rows.data(), size);
    }
  }
  outputs_ = outputs;
}

void Recording::save(const Model& last, const std::string& path) {
  renumber(outputs_of(last));
  add(last);
  Npz file;
  file.put_integer("format_version", 1);
  file.put_text("settings", settings_);
  snapshots_.put(file);
  file.save(path);
}

}  // namespace qcortex::host
