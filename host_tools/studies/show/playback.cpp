#include "host_tools/studies/show/playback.hpp"

#include <algorithm>
#include <cmath>
#include <cstring>
#include <nlohmann/json.hpp>

#include "host_tools/numerics/linalg/product.hpp"
#include "host_tools/support/error.hpp"

namespace qcortex::host {
namespace {

using Eigen::Index;
using Json = nlohmann::ordered_json;

/// Evenly spread, with the first and the last, and few enough to keep the page small.
std::vector<Index> shown_snapshots(const LearningRecord& record) {
  constexpr Index most_values = 1'200'000;
  constexpr Index most_snapshots = 400;
  const Index all = record.weights.rows();
  const Index count =
      std::min(all, std::clamp<Index>(most_values / record.weights.cols(), 2, most_snapshots));
  std::vector<Index> shown(count);
  for (Index i = 1; i < count; ++i) shown[i] = i * (all - 1) / (count - 1);
  return shown;
}

/// NaN outside the disc.
Matrix scalp_shapes(const Matrix& patterns, const Scalp& scalp, int side) {
  Matrix shapes = product(patterns, scalp.interpolation(side));
  const double middle = (side - 1) / 2.0;
  for (int y = 0; y < side; ++y) {
    for (int x = 0; x < side; ++x) {
      if (std::hypot(x - middle, y - middle) > side / 2.0) shapes.col(y * side + x).fill(NAN);
    }
  }
  return shapes;
}

/// How a neuron's weights become a tile: see playback.js.
Json tile_data(Index inputs, const Whitening* whitening, const std::optional<Scalp>& scalp) {
  const auto strip = [](Index values) -> Json {
    const Index stretch = std::max<Index>(1, 48 / values);
    return {{"width", values * stretch}, {"height", 12}, {"stretch", stretch}, {"bands", 0}};
  };
  const auto square = [](int side, Index bands) -> Json {
    return {{"width", side}, {"height", side}, {"bands", bands}};
  };
  if (whitening == nullptr) return {{"tile", strip(inputs)}};
  Matrix shapes = whitening->dewhitening.transpose();
  Json tile = strip(shapes.cols());
  if (const int side = whitening->side; side > 0) {
    tile = square(side, whitening->bands);
  } else if (scalp) {
    constexpr int map_side = 48;
    shapes = scalp_shapes(shapes, *scalp, map_side);
    tile = square(map_side, 0);
  }
  return {{"tile", tile}, {"shapes", packed(shapes.cast<float>())}};
}

}  // namespace

bool LearningRecord::leads_to(const Matrix& model_weights) const {
  if (model_weights.rows() != neurons || model_weights.cols() != inputs) return false;
  const Vector last = weights.bottomRows(1).transpose().cast<double>();
  return last.normalized().dot(model_weights.reshaped<Eigen::RowMajor>().normalized()) > 0.8;
}

bool is_record(const Npz& file) { return file.has("steps") && !file.has("state"); }

LearningRecord read_record(const Npz& file) {
  if (!is_record(file)) fail("{} is not a record from 'qcortex learn'", file.name());
  if (const auto version = file.integer("format_version"); version > 1) {
    fail("{} is from a newer qcortex (record format {})", file.name(), version);
  }
  const Vector patches = file.vector("patches");
  const Vector updates = file.vector("updates");
  const Shape shape = file.array("weights").shape;
  const auto snapshots = [&](const std::string& key) {
    const NpyArray array = file.array(key);
    if (array.element != float32_element || array.fortran_order || array.shape != shape ||
        shape.size() != 3 || array.count() == 0 || static_cast<Index>(shape[0]) != patches.size() ||
        updates.size() != patches.size()) {
      fail("{}: '{}' is not a float32 matrix for each snapshot", file.name(), key);
    }
    Rows values(patches.size(), static_cast<Index>(shape[1] * shape[2]));
    std::memcpy(values.data(), array.data.data(), values.size() * sizeof(float));
    return values;
  };
  Rows weights = snapshots("weights");
  const auto neurons = static_cast<Index>(shape[1]);
  const auto inputs = static_cast<Index>(shape[2]);
  return {file.name(), neurons, inputs, patches, updates, std::move(weights), snapshots("steps")};
}

void add_playback(Page& page, const LearningRecord& record, const Whitening* whitening,
                  const std::optional<Scalp>& scalp) {
  const std::vector<Index> shown = shown_snapshots(record);
  Json data = tile_data(record.inputs, whitening, scalp);
  data["neurons"] = record.neurons;
  data["inputs"] = record.inputs;
  data["colours"] = {negative_colour, zero_colour, positive_colour};
  for (const Index snapshot : shown) {
    data["patches"].push_back(record.patches[snapshot]);
    data["updates"].push_back(record.updates[snapshot]);
  }
  data["weights"] = packed(record.weights(shown, Eigen::all));
  data["log_steps"] = packed(record.steps(shown, Eigen::all).array().log2());
  page.heading("Learning");
  page.viewer("playback.js", "showPlayback", data);
}

}  // namespace qcortex::host
