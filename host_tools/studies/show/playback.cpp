#include "host_tools/studies/show/playback.hpp"

#include <algorithm>
#include <cmath>
#include <nlohmann/json.hpp>

#include "host_tools/numerics/linalg/product.hpp"
#include "host_tools/studies/show/packed.hpp"

namespace qcortex::host {
namespace {

using Eigen::Index;
using Json = nlohmann::ordered_json;

constexpr std::string_view script =
#include "playback.js.inc"
    ;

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
  page.viewer(script, "showPlayback", data);
}

}  // namespace qcortex::host
