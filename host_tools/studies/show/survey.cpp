#include "host_tools/studies/show/survey.hpp"

#include <algorithm>
#include <cmath>
#include <limits>

#include "host_tools/io/checks/screening.hpp"
#include "host_tools/io/readers/stored_signals.hpp"
#include "host_tools/numerics/linalg/product.hpp"
#include "host_tools/numerics/pca/whitening.hpp"
#include "host_tools/support/error.hpp"

namespace qcortex::host {
namespace {

using Eigen::Index;

/// The whole recording if that fits a page of a few megabytes. Otherwise evenly spaced clips, of
/// 10 s each if that allows enough of them.
std::vector<Clip> take_clips(SignalSource& signals, Index rows, double rate,
                             const Eigen::RowVectorXd& mean) {
  constexpr Index most_values = 2'400'000;
  constexpr Index least_clips = 6;
  const Index most_rows = most_values / signals.info().columns;
  const Index length = rows <= most_rows ? rows
                                         : std::min(std::max(1000L, std::lround(10 * rate)),
                                                    most_rows / least_clips);
  std::vector<Clip> clips(rows <= most_rows ? 1 : most_rows / length);
  for (Index i = 0; i < std::ssize(clips); ++i) {
    const Index first = i == 0 ? 0 : i * (rows - length) / (std::ssize(clips) - 1);
    signals.seek(first);
    clips[i] = {first, (signals.next_exact(length).rowwise() - mean).cast<float>()};
  }
  return clips;
}

}  // namespace

RecordingSurvey survey_recording(const Model& model, std::unique_ptr<SignalSource> signals,
                                 std::optional<double> rate, int threads) {
  constexpr Index most_bins = 1000;
  if (!signals->info().rows) signals = store_signals(*signals);
  RecordingSurvey survey{signals->info()};
  survey.rows = static_cast<Index>(survey.info.rows.value_or(0));
  Eigen::RowVectorXd mean = Eigen::RowVectorXd::Zero(survey.info.columns);
  if (model.whitening) mean = model.whitening->mean;
  survey.clips = take_clips(*signals, survey.rows, rate.value_or(assumed_rate), mean);

  Screening screening(std::move(signals), threads);
  const int highpass = model.whitening ? model.whitening->highpass : 0;
  screening.leave_out_faults_and_drift(highpass);
  if (highpass != 0) mean.setZero();
  const Rows filters = source_filters(model).transpose().cast<float>();
  const Index bins = std::min(survey.rows, most_bins);
  survey.low.setConstant(bins, filters.cols(), std::numeric_limits<float>::infinity());
  survey.high = -survey.low;
  CumulantMeter shapes(filters.cols());
  SpectrumMeter spectra(filters.cols(), rate.value_or(assumed_rate));
  BeatMeter beats(filters.cols(), rate.value_or(assumed_rate));
  CumulantMeter channels(survey.info.columns);
  const auto measure = [&](MatrixView raw, std::uint64_t first) {
    const Rows centred = (raw.rowwise() - mean).cast<float>();
    const Rows sources = product(centred, filters, threads);
    channels.add(view(centred));
    shapes.add(view(sources));
    spectra.add(view(sources));
    beats.add(view(sources));
    for (Index row = 0; row < sources.rows(); ++row) {
      const Index bin = static_cast<Index>(screening.in_whole(first + row)) * bins / survey.rows;
      survey.low.row(bin) = survey.low.row(bin).cwiseMin(sources.row(row));
      survey.high.row(bin) = survey.high.row(bin).cwiseMax(sources.row(row));
    }
  };
  for_each_block(screening.rows(), &SignalSource::next_exact, measure);
  survey.left_out = survey.rows - channels.count();
  survey.measures = {shapes.finish(), rate, spectra.finish(), beats.finish()};
  survey.channel_variance = channels.finish().variance.sum();
  if (survey.channel_variance == 0)
    fail("{} never changes, so it has no sources", survey.info.name);
  return survey;
}

}  // namespace qcortex::host
