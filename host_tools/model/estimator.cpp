#include "host_tools/model/estimator.hpp"

#include <functional>

#include "host_tools/io/feeds/white_reader.hpp"
#include "host_tools/io/files/output_check.hpp"
#include "host_tools/model/encoding/signal_encoder.hpp"
#include "host_tools/model/run/run.hpp"
#include "host_tools/numerics/linalg/product.hpp"
#include "host_tools/support/error.hpp"

namespace qcortex::host {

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
  Matrix samples = product(Matrix(sources), patterns());
  if (model().whitening) samples.rowwise() += model().whitening->mean.transpose();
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
  const Eigen::Index inputs = model().whitening ? model().whitening->raw() : model().weights.cols();
  if (samples.cols() != inputs) fail("the model has {} inputs, not {}", inputs, samples.cols());
}

LearnSettings Estimator::settings_for(std::optional<SignalFile> samples) const {
  LearnSettings settings = settings_;
  settings.feed.samples = std::move(samples);
  settings.feed.threads = machine_.threads;
  return settings;
}

template <class Finish>
Matrix Estimator::apply(MatrixView samples, const Selection& selection, Eigen::Index columns,
                        const Finish& finish) const {
  const Whitening* whitening = model().whitening.get();
  check_columns(samples);
  const CallbackScope scope(callbacks_);
  Progress progress("encoding", samples.rows());
  Encoder encoder(model(), selection, machine_);
  SignalEncoder signals(encoder, whitening, machine_.threads);
  const auto source = join_signals({signals_in_memory(samples)});
  Matrix result(samples.rows(), columns);
  for (Eigen::Index done = 0; done < result.rows();) {
    const MatrixView rows = source->next_exact(encoder.block_rows());
    result.middleRows(done, rows.rows()) = finish(signals, rows, signals.encode(rows));
    progress.show(done += rows.rows());
  }
  return result;
}

Matrix Estimator::patterns() const {
  Encoder encoder(model(), {}, machine_);
  return SignalEncoder(encoder, model().whitening.get(), machine_.threads).patterns();
}

}  // namespace qcortex::host
