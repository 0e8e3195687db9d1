#include <sndfile.h>

#include <cmath>

#include "host_tools/io/files/output_file.hpp"
#include "host_tools/io/readers/late_library.hpp"
#include "host_tools/io/writers/row_writer.hpp"
#include "host_tools/support/error.hpp"

namespace qcortex::host {
namespace {

constexpr int most_wav_channels = 1024;

class WavWriter final : public RowWriter {
 public:
  WavWriter(const std::string& path, int channels, int rate) : file_(path) {
    SF_INFO format{};
    format.samplerate = rate;
    format.channels = channels;
    format.format = SF_FORMAT_RF64 | SF_FORMAT_FLOAT;
    sound_.reset(QCORTEX_SNDFILE(sf_open_fd)(file_.descriptor(), SFM_WRITE, &format, SF_FALSE));
    check(sound_ != nullptr);
    QCORTEX_SNDFILE(sf_command)(sound_.get(), SFC_RF64_AUTO_DOWNGRADE, nullptr, SF_TRUE);
  }

  void write(RowsView rows) override {
    check(QCORTEX_SNDFILE(sf_writef_float)(sound_.get(), rows.data(), rows.rows()) == rows.rows());
  }

  void reveal() override {
    QCORTEX_SNDFILE(sf_command)(sound_.get(), SFC_UPDATE_HEADER_NOW, nullptr, 0);
    file_.reveal();
  }

  void commit() override {
    check(QCORTEX_SNDFILE(sf_close)(sound_.release()) == 0);
    file_.commit();
  }

 private:
  void check(bool succeeded) const {
    if (!succeeded) {
      fail("cannot write {}: {}", file_.path(), QCORTEX_SNDFILE(sf_strerror)(sound_.get()));
    }
  }

  OutputFile file_;
  std::unique_ptr<SNDFILE, decltype(&sf_close)> sound_{nullptr, QCORTEX_SNDFILE(sf_close)};
};

}  // namespace

std::unique_ptr<RowWriter> open_wav_writer(const std::string& path, const SignalInfo& layout) {
  if (!layout.sample_rate) fail("cannot write {}: a WAV file needs a sample rate", path);
  if (layout.columns > most_wav_channels) {
    fail("cannot write {}: {} channels are over the limit of {} for WAV; write .npy", path,
         layout.columns, most_wav_channels);
  }
  return std::make_unique<WavWriter>(path, layout.columns,
                                     static_cast<int>(std::lround(*layout.sample_rate)));
}

}  // namespace qcortex::host
