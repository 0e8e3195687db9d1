#include "host_tools/io/readers/text.hpp"
#include "host_tools/model/encoding/encoding.hpp"
#include "host_tools/model/encoding/signal_encoder.hpp"
#include "host_tools/support/error.hpp"
#include "host_tools/support/feedback.hpp"

namespace qcortex::host {

std::unique_ptr<RowWriter> open_code_writer(const EncodingSettings& settings, int neurons,
                                            SignalInfo layout) {
  if (settings.codes.empty()) return nullptr;
  layout.columns = neurons;
  layout.column_names.clear();
  for (int n = 0; n < neurons; ++n) layout.column_names.push_back(fmt::format("neuron_{}", n));
  auto file = in_background(open_row_writer(settings.codes, layout), settings.threads);
  if (extension_of(settings.codes) != ".wav") return file;
  // Codes have unit variance and heavy tails, so a WAV file gets them scaled below full scale.
  return with_change(std::move(file), [](RowsView rows) { return Rows(rows * (1.0F / 32)); });
}

RowFiles::RowFiles(const EncodingSettings& settings, int neurons, SignalInfo layout,
                   std::optional<Element> bare) {
  if (settings.sample_rate) layout.sample_rate = settings.sample_rate;
  for (const std::string& path : {settings.codes, settings.reconstruction}) {
    if (extension_of(path) == ".wav" && !layout.sample_rate) {
      fail("{} needs a sample rate, and {} has none: give `sample_rate`", path, layout.name);
    }
  }
  if (const std::string& path = settings.codes; !path.empty()) {
    codes = bare && takes_bare_rows(path) ? open_bare_writer(path, float32_element)
                                          : open_code_writer(settings, neurons, layout);
  }
  if (const std::string& path = settings.reconstruction; !path.empty()) {
    cleaned = bare && takes_bare_rows(path) ? open_bare_writer(path, *bare)
                                            : open_recording_writer(path, layout);
  }
}

void RowFiles::each(void (RowWriter::*action)()) const {
  for (RowWriter* writer : {codes.get(), cleaned.get()}) {
    if (writer != nullptr) (writer->*action)();
  }
}

void encode_signals(std::unique_ptr<SignalSource> source, const Whitening* whitening,
                    Encoder& encoder, const EncodingSettings& settings) {
  const SignalInfo layout = source->info();
  if (settings.stride) fail("`stride` is for images, and {} holds signals", layout.name);
  const RowFiles files(settings, encoder.neurons(), layout);

  SignalEncoder signals(encoder, whitening, settings.threads);
  Eigen::RowVectorXd first;
  bool varies = false;  // which whitening can hide, if the input is faint
  const auto encode = [&](const auto& rows) {
    for (Eigen::Index i = 0; i < rows.rows() && !varies; ++i) {
      if (first.size() == 0) first = rows.row(i).template cast<double>();
      varies = first != rows.row(i).template cast<double>();
    }
    const RowsView codes = signals.encode(rows);
    if (files.codes) files.codes->write(codes);
    return codes;
  };
  const Eigen::Index block =
      std::min<Eigen::Index>(encoder.block_rows(), (1 << 20) / layout.columns);
  Progress progress("encoding", layout.rows.value_or(0));
  for (;; progress.show(encoder.counts().samples)) {
    if (!files.cleaned && (signals.takes_floats() || source->holds_floats())) {
      const RowsView rows = source->next(block);
      if (rows.rows() == 0) break;
      encode(rows);
      continue;
    }
    const MatrixView rows = source->next_exact(block);
    if (rows.rows() == 0) break;
    const RowsView codes = encode(rows);
    if (!files.cleaned) continue;
    const Matrix cleaned = signals.clean(rows, codes);
    files.cleaned->write_exact({cleaned.data(), cleaned.rows(), cleaned.cols()});
  }
  if (encoder.counts().samples == 0) fail("{} holds no samples", layout.name);
  if (varies && !settings.any_scale) encoder.units().check(layout.name);
  if (signals.gaps() > 0) {
    note(
        fmt::format("{}: {} of the rows had NaN; they keep their places, with NaN for codes and "
                    "nothing taken out",
                    layout.name, signals.gaps()));
  }
  files.each(&RowWriter::commit);
}

}  // namespace qcortex::host
