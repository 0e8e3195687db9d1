#include "host_tools/model/live/trackers.hpp"

#include <algorithm>
#include <array>
#include <cmath>
#include <vector>

#include "host_tools/model/live/digitiser.hpp"
#include "host_tools/model/state_bytes.hpp"
#include "host_tools/numerics/linalg/decompositions.hpp"
#include "host_tools/numerics/pca/whitening.hpp"
#include "host_tools/numerics/reference/tracker.hpp"
#include "host_tools/support/error.hpp"

namespace qcortex::host {
namespace {

using Integers = Eigen::Matrix<std::int32_t, Eigen::Dynamic, Eigen::Dynamic, Eigen::RowMajor>;

/// The value of one unit in a row of `matrix`.
double unit_of(const qcortex_matrix& matrix, int row) { return 1.0 / (1U << matrix.shifts[row]); }

Integers rounded(const Matrix& values, double limit) {
  return values.array().round().min(limit).max(-limit).cast<std::int32_t>();
}

}  // namespace

std::shared_ptr<Tracker> make_tracker(LiveSettings settings, bool floating, int kernel) {
  if (const char* fault = find_fault(settings)) fail("{}", fault);
  if (floating) return reference::make_tracker(settings);
  const LiveEngine engine = live_engine(kernel);
  const auto memory = std::make_shared<std::vector<std::byte>>(engine.memory(settings));
  return {memory, engine.create(settings, *memory)};
}

std::shared_ptr<Tracker> load_tracker(std::string_view state, bool floating, int kernel) {
  MemoryReader reader(state.data(), state.size());
  LiveSettings settings{};
  require_loaded(load_settings(reader, settings));
  auto tracker = make_tracker(settings, floating, kernel);
  require_loaded(load_state(reader, *tracker));
  return tracker;
}

std::string checkpoint_of(Tracker& tracker) {
  StringWriter writer;
  save_checkpoint(tracker, writer);
  return std::move(writer.bytes);
}

Vector pattern_of(const Tracker& tracker, int neuron) {
  const qcortex_matrix& patterns = tracker.filters().patterns;
  Vector pattern(patterns.rows);
  for (int i = 0; i < patterns.rows; ++i)
    pattern[i] = patterns.entries[i * patterns.columns + neuron] * unit_of(patterns, i);
  return pattern * (1 << QCORTEX_LIVE_FRACTION);
}

Unmixing Unmixing::of(const Tracker& tracker, const Vector& scales) {
  const auto& [filters, patterns] = tracker.filters();
  const Matrix entries =
      Eigen::Map<const Integers>(filters.entries, filters.rows, filters.columns).cast<double>();
  Unmixing latest{entries * scales.asDiagonal(), entries, scales};
  for (int n = 0; n < filters.rows; ++n) {
    latest.filters.row(n) *= unit_of(filters, n) / (1 << QCORTEX_LIVE_FRACTION);
    latest.patterns.row(n) = pattern_of(tracker, n).cwiseQuotient(scales);
  }
  for (int i = 0; i < patterns.rows; ++i) {
    latest.offsets[i] = static_cast<double>(patterns.offsets[i] >> patterns.shifts[i]) / scales[i];
  }
  return latest;
}

Unmixing Unmixing::of(const Model& model) {
  const Matrix inverse = pseudo_inverse(model.weights).transpose();
  if (!model.whitening) return {model.weights, inverse, Vector::Zero(model.weights.cols())};
  return {model.filters(), inverse * model.whitening->dewhitening.transpose(),
          model.whitening->mean};
}

std::shared_ptr<Tracker> start_tracker(const Unmixing& unmixing, const Vector& scales,
                                       std::uint32_t memory, bool floating, int kernel) {
  const Eigen::Index channels = scales.size();
  if (unmixing.filters.rowwise().norm().minCoeff() == 0)
    fail("the model has no filters to start from yet");
  if (channels > QCORTEX_LIVE_MAX_CHANNELS || unmixing.filters.rows() > channels) {
    fail(
        "the model has {} neurons on {} channels; a live stream has at most {} channels, and a "
        "neuron for each",
        unmixing.filters.rows(), channels, int{QCORTEX_LIVE_MAX_CHANNELS});
  }
  auto tracker = make_tracker({static_cast<std::uint16_t>(channels),
                               static_cast<std::uint16_t>(unmixing.filters.rows()), memory},
                              floating, kernel);
  std::vector<std::int32_t> exponents;
  Vector units(channels);  // of the neurons, in those of the samples
  for (Eigen::Index i = 0; i < channels; ++i) {
    const double peak = 2.5 * unmixing.patterns.col(i).norm() * scales[i] + 1;
    exponents.push_back(std::clamp(std::ilogb(peak) + 1 - LiveStart::peak_bits,
                                   LiveStart::least_exponent, LiveStart::most_exponent));
    units[i] = std::ldexp(1 / scales[i], exponents.back());
  }
  const Integers offsets = rounded(unmixing.offsets.cwiseProduct(scales), INT32_MAX);
  const Integers weights = rounded(
      unmixing.filters * units.asDiagonal() * (1 << LiveStart::weight_fraction), LiveStart::limit);
  const Integers patterns = rounded(
      unmixing.patterns * units.cwiseInverse().asDiagonal() * (1 << LiveStart::pattern_fraction),
      LiveStart::limit);
  tracker->adopt({offsets.data(), exponents.data(), weights.data(), patterns.data()});
  return tracker;
}

bool holds_tracker(const Model& model, double scale) {
  return model.live && !model.live->floating &&
         (Digitiser(model.live->scaling).scales().array() == scale).all();
}

std::shared_ptr<Tracker> device_tracker(const Model& model, double scale) {
  if (holds_tracker(model, scale)) return load_tracker(model.live->checkpoint);
  const Unmixing unmixing = Unmixing::of(model);
  const std::uint32_t memory =
      model.live ? load_tracker(model.live->checkpoint, model.live->floating)->settings().memory
                 : 0;
  return start_tracker(unmixing, Vector::Constant(unmixing.offsets.size(), scale), memory);
}

const char* name_of(qcortex_live_state state) {
  return std::array{"settling", "locked", "changed", "quiet"}.at(state);
}

const char* name_of(qcortex_channel_state state) {
  return std::array{"good", "flat", "faint", "dependent"}.at(state);
}

}  // namespace qcortex::host
