#include "host_tools/model/model.hpp"

#include <nlohmann/json.hpp>

#include "host_tools/io/files/mapped_file.hpp"
#include "host_tools/io/files/npz.hpp"
#include "host_tools/io/whitening/whitening_file.hpp"
#include "host_tools/model/numbering.hpp"
#include "host_tools/model/trainer.hpp"
#include "host_tools/support/error.hpp"

namespace qcortex::host {
namespace {

constexpr std::int64_t format_version = 2;

}  // namespace

Matrix Model::filters() const { return whitening->filters(weights); }
Matrix Model::basis() const { return whitening->basis(weights); }

std::uint64_t Model::patches_left() const {
  const std::uint64_t window = design.settings.window;
  return finished() ? 0
                    : schedule.windows_left(design.settings) * window - counters.patches % window;
}

void save_model(const Model& model, const std::string& path, Sync sync) {
  model_archive(model).save(path, sync);
}

Model load_model(const std::string& path) { return read_model(Npz::load(path)); }

Npz model_archive(const Model& model) {
  Npz file;
  file.put_integer("format_version", format_version);
  file.put_text("precision", precision_name(model.design));
  file.put_text("settings", describe(model.design).dump());
  file.put_matrix("weights", model.weights);
  file.put_matrix("steps", model.steps);
  file.put_integer("patches", model.counters.patches);
  file.put_integer("updates", model.counters.updates);
  file.put_integer("saturated_inputs", model.saturated_inputs);
  file.put_bytes("state", model.state);
  if (!model.outputs.empty()) {
    const std::vector<std::int64_t> outputs(model.outputs.begin(), model.outputs.end());
    file.put_array("outputs", int64_element, {outputs.size()}, bytes_of(std::span(outputs)));
  }
  if (!model.bookmark.options.empty()) file.put_text("options", model.bookmark.options);
  file.put_text("stream", model.bookmark.stream);
  file.put_integer("stream_start", model.bookmark.start);
  file.put_integer("goal", model.bookmark.goal);
  file.put_integer("stream_is_raw", model.bookmark.raw ? 1 : 0);
  file.put_integer("stream_in_order", model.bookmark.in_order ? 1 : 0);
  file.put_integer("goal_updates", model.bookmark.updates);
  file.put_integer("goal_is_convergence", model.bookmark.to_convergence ? 1 : 0);
  if (model.live) {
    file.put_bytes("live_state", model.live->checkpoint);
    file.put_text("live_precision", model.live->floating ? "float" : "q16");
    file.put_matrix("live_scaling", model.live->scaling);
    file.put_integer("live_gaps", model.live->gaps);
  }
  if (model.whitening) {
    file.put_matrix("filters", model.filters());
    file.put_matrix("basis", model.basis());
    put_whitening(file, *model.whitening, model_whitening_prefix);
  }
  return file;
}

Model read_model(const Npz& file) {
  const std::string& path = file.name();
  if (!file.has("state")) fail("{} is not a model from 'qcortex learn'", path);
  if (file.integer("format_version") > format_version) {
    fail("{} is from a newer qcortex (model format {})", path, file.integer("format_version"));
  }
  const bool floating = file.text("precision") == "float";
  const std::string_view state = file.bytes("state");
  Model model;
  try {
    model = model_from_state(state, floating);
    if (file.has("outputs")) {
      const Vector outputs = file.vector("outputs").cwiseMax(INT16_MIN).cwiseMin(INT16_MAX);
      set_outputs(model, std::vector<int>(outputs.begin(), outputs.end()));
    }
  } catch (const Error& error) {
    fail("{}: {}", path, error.what());
  }
  const Matrix listed = file.matrix("weights");
  if (listed.rows() != model.weights.rows() || listed.cols() != model.weights.cols() ||
      listed != model.weights) {
    fail(
        "{}: 'weights' no longer matches 'state'; to start from edited weights, use learn "
        "`weights`",
        path);
  }
  model.saturated_inputs = file.integer("saturated_inputs");
  model.bookmark = {file.text("stream"), static_cast<std::uint64_t>(file.integer("stream_start")),
                    static_cast<std::uint64_t>(file.integer("goal")),
                    file.integer("stream_is_raw") != 0, file.integer("stream_in_order") != 0};
  if (file.has("goal_updates")) {
    model.bookmark.updates = file.integer("goal_updates");
    model.bookmark.to_convergence = file.integer("goal_is_convergence") != 0;
  }
  if (model.bookmark.start > model.counters.patches) fail("{}: 'stream_start' is damaged", path);
  if (file.has("live_state")) {
    model.live = {std::string(file.bytes("live_state")), file.text("live_precision") == "float",
                  file.matrix("live_scaling"),
                  static_cast<std::uint64_t>(file.integer("live_gaps"))};
    model.counters.patches = file.integer("patches");
  }
  if (file.has("options")) model.bookmark.options = file.text("options");
  if (has_whitening(file, model_whitening_prefix)) {
    model.whitening = std::make_shared<Whitening>(get_whitening(file, model_whitening_prefix));
    if (model.whitening->kept() != model.weights.cols()) {
      fail("{}: its whitening does not fit its weights", path);
    }
  }
  return model;
}

Matrix load_weights(const std::string& path) {
  if (path.ends_with(".npz")) return Npz::load(path).matrix("weights");
  const MappedFile bytes(path);
  const NpyArray array = parse_npy(bytes.bytes(), path);
  if (array.shape.size() != 2 || !array.element.is_number() ||
      array.count() > std::uint64_t{max_neurons} * max_inputs) {
    fail("{} is not a matrix of neurons x inputs", path);
  }
  return to_matrix(array);
}

}  // namespace qcortex::host
