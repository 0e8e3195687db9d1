#include "host_tools/io/readers/text.hpp"
#include "host_tools/model/encoding/encoding.hpp"
#include "host_tools/model/encoding/signal_encoder.hpp"
#include "host_tools/support/error.hpp"
#include "host_tools/support/feedback.hpp"

namespace qcortex::host {

void encode_signals(std::unique_ptr<SignalSource> source, const Whitening* whitening,
                    Encoder& encoder, const EncodingSettings& settings) {
  SignalInfo layout = source->info();
  if (settings.stride) fail("`stride` is for images, and {} holds signals", layout.name);
  if (settings.sample_rate) layout.sample_rate = settings.sample_rate;
  for (const std::string& path : {settings.codes, settings.reconstruction}) {
    if (extension_of(path) == ".wav" && !layout.sample_rate) {
      fail("{} needs a sample rate, and {} has none: give `sample_rate`", path, layout.name);
    }
  }
  const auto code_file = open_code_writer(settings, encoder.neurons(), layout);
  const auto clean_file = settings.reconstruction.empty()
                              ? nullptr
                              : open_recording_writer(settings.reconstruction, layout);

  SignalEncoder signals(encoder, whitening, settings.threads);
  Eigen::RowVectorXd first;
  bool varies = false;  // which whitening can hide, if the input is faint
  const auto encode = [&](const auto& rows) {
    for (Eigen::Index i = 0; i < rows.rows() && !varies; ++i) {
      if (first.size() == 0) first = rows.row(i).template cast<double>();
      varies = first != rows.row(i).template cast<double>();
    }
    const RowsView codes = signals.encode(rows);
    code_file->write(codes);
    return codes;
  };
  const Eigen::Index block =
      std::min<Eigen::Index>(encoder.block_rows(), (1 << 20) / layout.columns);
  Progress progress("encoding", layout.rows.value_or(0));
  for (;; progress.show(encoder.counts().samples)) {
    if (!clean_file && signals.takes_floats()) {
      const RowsView rows = source->next(block);
      if (rows.rows() == 0) break;
      encode(rows);
      continue;
    }
    const MatrixView rows = source->next_exact(block);
    if (rows.rows() == 0) break;
    const RowsView codes = encode(rows);
    if (!clean_file) continue;
    const Matrix cleaned = signals.clean(rows, codes);
    clean_file->write_exact({cleaned.data(), cleaned.rows(), cleaned.cols()});
  }
  if (encoder.counts().samples == 0) fail("{} holds no samples", layout.name);
  if (varies && !settings.any_scale) encoder.units().check(layout.name);
  if (signals.gaps() > 0) {
    note(
        fmt::format("{}: {} of the rows had NaN; they keep their places, with NaN for codes and "
                    "nothing taken out",
                    layout.name, signals.gaps()));
  }
  code_file->commit();
  if (clean_file) clean_file->commit();
}

}  // namespace qcortex::host
