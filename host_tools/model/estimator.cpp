#include "host_tools/model/estimator.hpp"

#include <functional>

#include "host_tools/io/readers/memory.hpp"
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

void Estimator::fit(MatrixView samples) {
  const CallbackScope scope(callbacks_);
  learn(fresh_plan(settings_for(signals_in_memory(samples))));
}

void Estimator::fit(RowsView samples) {
  const CallbackScope scope(callbacks_);
  learn(fresh_plan(settings_for(signals_in_memory(samples))));
}

void Estimator::fit_images(std::vector<Rows> images) {
  const CallbackScope scope(callbacks_);
  if (images.empty()) fail("no image is given");
  LearnSettings settings = settings_for({});
  settings.feed.images = images_in_memory(std::move(images));
  learn(fresh_plan(settings));
}

void Estimator::partial_fit(MatrixView samples) {
  const CallbackScope scope(callbacks_);
  LearnSettings settings = settings_for(signals_in_memory(samples));
  settings.patches = (model_ ? model_->counters.patches : 0) + samples.rows();
  learn(model_ ? resumed_plan(settings, *model_, "the model") : fresh_plan(settings));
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
  return apply(samples, selection, samples.cols(), std::mem_fn(&SignalEncoder::clean));
}

const Model& Estimator::model() const {
  if (!model_) fail("nothing has been learned yet");
  return *model_;
}

void Estimator::save(const std::string& path) const { save_model(model(), path); }

void Estimator::learn(const Plan& plan) {
  model_ = run_plan(plan, *make_trainer(plan.start, machine_));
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
  const Eigen::Index inputs = whitening != nullptr ? whitening->raw() : model().weights.cols();
  if (samples.cols() != inputs) fail("the model has {} inputs, not {}", inputs, samples.cols());
  Encoder encoder(model(), selection, machine_);
  SignalEncoder signals(encoder, whitening, machine_.threads);
  const auto source = join_signals({signals_in_memory(samples)});
  Matrix result(samples.rows(), columns);
  for (Eigen::Index done = 0; done < result.rows();) {
    const MatrixView rows = source->next_exact(encoder.block_rows());
    result.middleRows(done, rows.rows()) = finish(signals, rows, signals.encode(rows));
    done += rows.rows();
  }
  return result;
}

Matrix Estimator::patterns() const {
  Encoder encoder(model(), {}, machine_);
  return SignalEncoder(encoder, model().whitening.get(), machine_.threads).patterns();
}

}  // namespace qcortex::host
