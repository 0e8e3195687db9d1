#include "host_tools/model/estimator.hpp"

#include "host_tools/io/feeds/white_reader.hpp"
#include "host_tools/io/readers/memory.hpp"
#include "host_tools/model/encoding/encoder.hpp"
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

Matrix Estimator::transform(MatrixView samples) const { return encode(samples, {}); }

Matrix Estimator::inverse_transform(MatrixView sources) const {
  if (sources.cols() != model().weights.rows()) {
    fail("the model has {} sources, not {}", model().weights.rows(), sources.cols());
  }
  Matrix samples = product(Matrix(sources), patterns());
  if (model().whitening) samples.rowwise() += model().whitening->mean.transpose();
  return samples;
}

Matrix Estimator::clean(MatrixView samples, const Selection& selection) const {
  const Matrix removed = transform(samples) - encode(samples, selection);
  return samples - product(removed, patterns());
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

Matrix Estimator::encode(MatrixView samples, const Selection& selection) const {
  const Whitening* whitening = model().whitening.get();
  const Eigen::Index inputs = whitening != nullptr ? whitening->raw() : model().weights.cols();
  if (samples.cols() != inputs) fail("the model has {} inputs, not {}", inputs, samples.cols());
  Encoder encoder(model(), selection, machine_);
  WhiteReader reader(join_signals({signals_in_memory(samples)}), whitening, machine_.threads);
  Matrix codes(samples.rows(), encoder.neurons());
  for (Eigen::Index done = 0; done < codes.rows();) {
    const RowsView block = encoder.encode(reader.next(encoder.block_rows()));
    codes.middleRows(done, block.rows()) = block.cast<double>();
    done += block.rows();
  }
  return codes;
}

Matrix Estimator::patterns() const {
  const Matrix decoder = Encoder(model(), {}, machine_).decoder();
  return model().whitening ? product(decoder, model().whitening->dewhitening.transpose()) : decoder;
}

}  // namespace qcortex::host
