#include "host_tools/model/live/online_estimator.hpp"

#include <algorithm>
#include <cmath>
#include <utility>

#include "host_tools/model/trainer.hpp"
#include "host_tools/numerics/pca/whitening.hpp"
#include "host_tools/support/error.hpp"

namespace qcortex::host {
namespace {

using Eigen::Index;

LiveSettings settings_for(int channels, std::uint32_t memory) {
  if (channels < 1 || channels > QCORTEX_LIVE_MAX_CHANNELS) {
    fail("a live stream has 1 to {} channels, not {}", int{QCORTEX_LIVE_MAX_CHANNELS}, channels);
  }
  return {static_cast<std::uint16_t>(channels), static_cast<std::uint16_t>(channels), memory};
}

Vector scales_for(const Unmixing& unmixing, bool counts) {
  Vector scales = Vector::Ones(unmixing.offsets.size());
  for (Index i = 0; !counts && i < scales.size(); ++i) {
    const double range = 8 * unmixing.patterns.col(i).norm();
    if (range > 0)
      scales[i] = Digitiser::fitting_scale(std::abs(unmixing.offsets[i]) + range, range);
  }
  return scales;
}

bool is_gap(MatrixView rows, Index row) { return (rows.row(row) * 0).sum() != 0; }

}  // namespace

bool are_counts(MatrixView rows) {
  return (rows.array() == rows.array().round() || !rows.array().isFinite()).all();
}

OnlineEstimator::OnlineEstimator(std::shared_ptr<Tracker> tracker, Digitiser digitiser,
                                 bool floating)
    : digitiser_(std::move(digitiser)),
      tracker_(std::move(tracker)),
      floating_(floating),
      heard_(tracker_->report().samples) {}

OnlineEstimator::OnlineEstimator(int channels, const OnlineSettings& settings)
    : OnlineEstimator(
          make_tracker(settings_for(channels, settings.memory), settings.floating, settings.kernel),
          Digitiser(std::max(channels, 0)), settings.floating) {}

OnlineEstimator::OnlineEstimator(const Model& start, bool counts, const OnlineSettings& settings)
    : digitiser_(Digitiser::with_scales(scales_for(Unmixing::of(start), counts))),
      tracker_(start_tracker(Unmixing::of(start), digitiser_.scales(), settings.memory,
                             settings.floating, settings.kernel)),
      floating_(settings.floating) {}

OnlineEstimator OnlineEstimator::resume(const Model& model, int kernel) {
  if (!model.live) fail("the model has not followed a live stream, so it can only be started from");
  const LiveState& live = *model.live;
  OnlineEstimator resumed(load_tracker(live.checkpoint, live.floating, kernel),
                          Digitiser(live.scaling), live.floating);
  if (live.scaling.cols() != resumed.tracker_->settings().channels)
    fail("the scales of the channels are damaged");
  resumed.gaps_ = live.gaps;
  resumed.saturated_inputs_ = model.saturated_inputs;
  if (model.whitening) {
    resumed.channel_names = model.whitening->channels;
    resumed.columns = model.whitening->columns;
  }
  return resumed;
}

void OnlineEstimator::move_to(
    const std::function<std::shared_ptr<Tracker>(const std::string&)>& place) {
  if (floating_) fail("a device has integers only; choose `precision` q16");
  tracker_ = place(checkpoint_of(*tracker_));
}

void OnlineEstimator::prepare(MatrixView rows, Outputs* outputs) const {
  const LiveSettings settings = tracker_->settings();
  if (rows.cols() != settings.channels) {
    fail("the samples have {} channels, but the filters are for {}", rows.cols(),
         settings.channels);
  }
  if (outputs == nullptr) return;
  for (const int neuron : outputs->selection.left_out) {
    if (neuron < 0 || neuron >= settings.neurons)
      fail("sources are numbered from 0 to {}, not {}", settings.neurons - 1, neuron);
  }
  outputs->sources.resize(rows.rows(), settings.neurons);
  outputs->cleaned.resize(outputs->cleans ? rows.rows() : 0, settings.channels);
}

void OnlineEstimator::partial_fit(MatrixView rows, Outputs* outputs) {
  prepare(rows, outputs);
  const Index window = live_window(tracker_->settings().neurons);
  std::vector<std::int32_t> counts(window * rows.cols());
  for (Index first = 0; first < rows.rows();) {
    // A run of rows under one set of filters.
    const Index most = std::min(window - static_cast<Index>(heard_ % window), rows.rows() - first);
    Index count = 0;
    for (; count < most && !is_gap(rows, first + count); ++count) {
      saturated_inputs_ +=
          digitiser_.next(rows.row(first + count).data(), &counts[count * rows.cols()]);
    }
    if (outputs != nullptr) separate(rows, first, count, counts.data(), *outputs);
    tracker_->present(counts.data(), count);
    heard_ += count;
    gaps_ += count == 0 ? 1 : 0;
    first += std::max<Index>(count, 1);
  }
}

void OnlineEstimator::apply(MatrixView rows, Outputs& outputs) const {
  prepare(rows, &outputs);
  constexpr Index most = 256;
  std::vector<std::int32_t> counts(most * rows.cols());
  for (Index first = 0; first < rows.rows();) {
    Index count = 0;
    for (; count < std::min(most, rows.rows() - first) && !is_gap(rows, first + count); ++count) {
      digitiser_.convert(rows.row(first + count).data(), &counts[count * rows.cols()]);
    }
    separate(rows, first, count, counts.data(), outputs);
    first += std::max<Index>(count, 1);
  }
}

void OnlineEstimator::separate(MatrixView rows, Index first, Index count,
                               const std::int32_t* counts, Outputs& outputs) const {
  const Selection& selection = outputs.selection;
  auto sources = outputs.sources.middleRows(first, count);
  if (count == 0) {
    outputs.sources.row(first).setConstant(NAN);
    if (outputs.cleans) outputs.cleaned.row(first) = rows.row(first) * (selection.only ? NAN : 1);
    return;
  }
  Eigen::Matrix<std::int32_t, Eigen::Dynamic, Eigen::Dynamic, Eigen::RowMajor> all(count,
                                                                                   sources.cols());
  live_engine().apply(tracker_->filters().filters, counts, count, all.data());
  constexpr double unit = 1.0 / (1 << QCORTEX_LIVE_FRACTION);
  sources = all.cast<double>() * unit;
  if (selection.threshold > 0)
    sources = (sources.array().abs() < selection.threshold).select(0, sources);
  for (const int neuron : selection.left_out) sources.col(neuron).setZero();
  if (!outputs.cleans) return;

  auto cleaned = outputs.cleaned.middleRows(first, count);
  cleaned = rows.middleRows(first, count) * (selection.only ? 0 : 1);
  // Source by source, so that a row's rounding does not depend on the rows around it.
  for (int neuron = 0; neuron < sources.cols(); ++neuron) {
    const bool left_out = std::ranges::count(selection.left_out, neuron) > 0;
    if (selection.only ? left_out : !left_out && selection.threshold == 0) continue;
    const Eigen::RowVectorXd pattern =
        pattern_of(*tracker_, neuron).cwiseQuotient(digitiser_.scales());
    for (Index row = 0; row < count; ++row) {
      cleaned.row(row) +=
          (sources(row, neuron) - (selection.only ? 0 : all(row, neuron) * unit)) * pattern;
    }
  }
}

Model OnlineEstimator::model() const {
  Unmixing latest = unmixing();
  const auto neurons = static_cast<int>(latest.filters.rows());
  const Matrix identity = Matrix::Identity(neurons, neurons);
  Model model = starting_model({default_settings(neurons, neurons)}, &identity);
  Whitening whitening{std::move(latest.offsets), std::move(latest.filters),
                      latest.patterns.transpose(), latest.patterns.rowwise().squaredNorm()};
  whitening.columns = columns;
  whitening.channels = channel_names;
  whitening.samples = model.counters.patches = heard_;
  model.whitening = std::make_shared<Whitening>(std::move(whitening));
  model.saturated_inputs = saturated_inputs_;
  model.live = {checkpoint_of(*tracker_), floating_, digitiser_.state(), gaps_};
  return model;
}

}  // namespace qcortex::host
