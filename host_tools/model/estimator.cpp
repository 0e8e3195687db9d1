#include "host_tools/model/estimator.hpp"

#include <algorithm>
#include <functional>
#include <memory>

#include "host_tools/io/feeds/white_reader.hpp"
#include "host_tools/io/files/output_check.hpp"
#include "host_tools/model/encoding/signal_encoder.hpp"
#include "host_tools/model/run/run.hpp"
#include "host_tools/numerics/linalg/rows.hpp"
#include "host_tools/support/error.hpp"
#include "host_tools/support/large_buffer.hpp"
#include "host_tools/support/parallel.hpp"

namespace qcortex::host {
namespace {

using Eigen::Index;

Matrix large_matrix(Index rows, Index columns) {
  Matrix matrix(rows, columns);
  prefer_huge_pages(matrix.data(), matrix.size() * sizeof(double));
  return matrix;
}

/// What one thread needs to encode its share of the samples.
struct Lane {
  Lane(const Model& model, const Selection& selection, int kernel, MatrixView samples)
      : encoder(model, selection, {.kernel = kernel, .threads = 1}),
        signals(encoder, model.whitening.get(), 1),
        source(join_signals({signals_in_memory(samples)})) {}

  Encoder encoder;
  SignalEncoder signals;
  std::unique_ptr<SignalSource> source;
};

}  // namespace

Estimator::Estimator(LearnSettings settings, Machine machine, Callbacks callbacks)
    : settings_(std::move(settings)), machine_(machine), callbacks_(std::move(callbacks)) {}

Estimator::Estimator(Model model, Machine machine, Callbacks callbacks)
    : machine_(machine), callbacks_(std::move(callbacks)), model_(std::move(model)) {}

Estimator Estimator::load(const std::string& path, Machine machine, Callbacks callbacks) {
  return Estimator(load_model(path), machine, std::move(callbacks));
}

void Estimator::fit(MatrixView samples) { fit_afresh(settings_for(signals_in_memory(samples))); }

void Estimator::fit(RowsView samples) { fit_afresh(settings_for(signals_in_memory(samples))); }

void Estimator::fit(ImageSource images) {
  if (images.empty()) fail("no image is given");
  LearnSettings settings = settings_for({});
  settings.feed.images = std::move(images);
  fit_afresh(settings);
}

void Estimator::partial_fit(MatrixView samples) {
  const CallbackScope scope(callbacks_);
  LearnSettings settings = settings_for(signals_in_memory(samples));
  FeedSettings& feed = settings.feed;
  feed.in_order = true;
  if (!model_) {
    feed.pca.highpass = feed.pca.highpass.value_or(0);  // one piece cannot show what is drift
    const Plan plan = fresh_plan(settings, machine_);
    model_ = run_plan(plan, *make_trainer(plan.start, machine_)).model;
    return;
  }
  check_columns(samples);
  if (samples.rows() == 0) return;
  Plan plan{nullptr, *model_, !model_->outputs.empty()};
  const auto& whitening = model_->whitening;
  Rows white;
  if (whitening && whitening->highpass != 0) {
    plan.feed = open_feed({.samples = feed.samples,
                           .whitening = "the model",
                           .loaded_whitening = whitening,
                           .in_order = true,
                           .threads = feed.threads,
                           .must_be_white = false});
  } else {
    // As from a pipe: every row, and no judgement of a piece that may be one row long.
    const auto source = join_signals({*feed.samples});
    white = WhiteReader(whitening.get(), feed.threads).next(*source, samples.rows());
    plan.feed = feed_from_rows(view(white), 0, true);
  }
  const std::uint64_t learned = model_->counters.patches;
  plan.start.bookmark = {"", learned, learned + plan.feed->length().value_or(0),
                         whitening != nullptr};
  model_ = run_plan(plan, *make_trainer(plan.start, machine_)).model;
}

Matrix Estimator::transform(MatrixView samples) const {
  return apply(samples, {}, model().weights.rows(),
               [](const SignalEncoder& /*signals*/, MatrixView /*rows*/, RowsView codes) {
                 return codes.cast<double>().eval();
               });
}

Matrix Estimator::inverse_transform(MatrixView sources) const {
  if (sources.cols() != model().weights.rows()) {
    fail("the model has {} sources, not {}", model().weights.rows(), sources.cols());
  }
  const Matrix mixing = patterns();
  const Vector mean = model().whitening ? model().whitening->mean : Vector::Zero(mixing.cols());
  Matrix samples = large_matrix(sources.rows(), mixing.cols());
  project<double>(
      sources.rows(),
      [&](Index first, auto rows) { rows = sources.middleRows(first, rows.rows()); }, mixing,
      [&](Index first, const auto& rows) {
        samples.middleRows(first, rows.rows()) = rows.rowwise() + mean.transpose();
      },
      machine_.threads);
  return samples;
}

Matrix Estimator::clean(MatrixView samples, const Selection& selection) const {
  for (const int source : selection.left_out) {
    if (source < 0 || source >= model().weights.rows()) fail("the model has no source {}", source);
  }
  return apply(samples, selection, samples.cols(), std::mem_fn(&SignalEncoder::clean));
}

const Model& Estimator::model() const {
  if (!model_) fail("nothing has been learned yet");
  return *model_;
}

void Estimator::save(const std::string& path) const {
  check_output(path, OutputKind::model);
  save_model(model(), path);
}

void Estimator::fit_afresh(const LearnSettings& settings) {
  const CallbackScope scope(callbacks_);
  Plan plan = fresh_plan(settings, machine_);
  plan.skip_rehearsed();
  RunResult result = run_plan(plan, *make_trainer(plan.start, machine_));
  for (const std::string& caution : result.cautions) note(caution);
  model_ = std::move(result.model);
}

void Estimator::check_columns(MatrixView samples) const {
  const Index inputs = model().whitening ? model().whitening->raw() : model().weights.cols();
  if (samples.cols() != inputs) fail("the model has {} inputs, not {}", inputs, samples.cols());
}

LearnSettings Estimator::settings_for(std::optional<SignalFile> samples) const {
  LearnSettings settings = settings_;
  settings.feed.samples = std::move(samples);
  settings.feed.threads = machine_.threads;
  return settings;
}

template <class Finish>
Matrix Estimator::apply(MatrixView samples, const Selection& selection, Index columns,
                        const Finish& finish) const {
  check_columns(samples);
  const CallbackScope scope(callbacks_);
  Progress progress("encoding", samples.rows());
  Matrix result = large_matrix(samples.rows(), columns);
  // With fewer values, a lane's thread and its copy of the model cost more than they save.
  const Index least_values = std::max<Index>(1 << 17, 2 * model().weights.size());
  const Index shares = std::clamp<Index>(samples.size() / least_values, 1, machine_.threads);
  std::vector<std::optional<Lane>> lanes(shares);
  // Progress is shown from this thread, between rounds.
  const Index round = shares * ((1 << 22) / samples.cols());
  for (Index done = 0; done < samples.rows();) {
    const Index count = std::min(round, samples.rows() - done);
    parallel_for(shares, machine_.threads, [&](Index share) {
      std::optional<Lane>& lane = lanes[share];
      if (!lane) lane.emplace(model(), selection, machine_.kernel, samples);
      Index row = done + count * share / shares;
      lane->source->seek(row);
      for (const Index end = done + count * (share + 1) / shares; row < end;) {
        const MatrixView rows =
            lane->source->next_exact(std::min(lane->encoder.block_rows(), end - row));
        result.middleRows(row, rows.rows()) =
            finish(lane->signals, rows, lane->signals.encode(rows));
        row += rows.rows();
      }
    });
    progress.show(done += count);
  }
  return result;
}

Matrix Estimator::patterns() const {
  Encoder encoder(model(), {}, machine_);
  return SignalEncoder(encoder, model().whitening.get(), machine_.threads).patterns();
}

}  // namespace qcortex::host
