#include "host_tools/io/feeds/white_reader.hpp"
#include "host_tools/io/readers/text.hpp"
#include "host_tools/model/encoding/encoding.hpp"
#include "host_tools/numerics/linalg/product.hpp"
#include "host_tools/support/error.hpp"
#include "host_tools/support/feedback.hpp"

namespace qcortex::host {
namespace {

/// Turns codes back into signals, and writes those.
class Reconstruction {
 public:
  Reconstruction(const Encoder& encoder, const Whitening* whitening,
                 const EncodingSettings& settings, const SignalInfo& layout)
      : file_(open_row_writer(settings.reconstruction, layout)), threads_(settings.threads) {
    Matrix decoder = encoder.decoder();
    mean_.setZero(layout.columns);
    if (whitening != nullptr) {
      decoder = product(decoder, whitening->dewhitening.transpose());
      mean_ = whitening->mean.cast<float>();
    }
    decoder_ = decoder.cast<float>();
  }

  void add(const RowsView& codes) {
    rows_.resize(codes.rows(), decoder_.cols());
    multiply(codes, decoder_, rows_, threads_);
    rows_.rowwise() += mean_;
    file_->write(view(rows_));
  }

  void commit() { file_->commit(); }

 private:
  std::unique_ptr<RowWriter> file_;
  int threads_;
  Rows decoder_;
  Eigen::RowVectorXf mean_;
  Rows rows_;
};

}  // namespace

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
  std::optional<Reconstruction> reconstruction;
  if (!settings.reconstruction.empty())
    reconstruction.emplace(encoder, whitening, settings, layout);

  WhiteReader reader(std::move(source), whitening, settings.threads);
  Progress progress("encoding", layout.rows.value_or(0));
  for (;;) {
    const RowsView white = reader.next(encoder.block_rows());
    if (white.rows() == 0) break;
    const RowsView codes = encoder.encode(white);
    code_file->write(codes);
    if (reconstruction) reconstruction->add(codes);
    progress.show(encoder.counts().samples);
  }
  if (encoder.counts().samples == 0) fail("{} holds no samples", layout.name);
  if (reader.varies() && !settings.any_scale) encoder.units().check(layout.name);
  code_file->commit();
  if (reconstruction) reconstruction->commit();
}

}  // namespace qcortex::host
