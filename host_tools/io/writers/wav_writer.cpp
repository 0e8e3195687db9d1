#include "host_tools/io/writers/wav_writer.hpp"

#include <cmath>
#include <cstdio>
#include <exception>

#include "host_tools/io/files/output_file.hpp"
#include "host_tools/io/readers/sound/sndfile.hpp"
#include "host_tools/support/error.hpp"

namespace qcortex::host {
namespace {

constexpr int most_wav_channels = 1024;

class WavWriter final : public RowWriter {
 public:
  WavWriter(const std::string& path, int channels, int rate) : file_(path) {
    SF_VIRTUAL_IO functions{.get_filelen = [](void* self) { return of(self).size_; },
                            .seek = on_seek,
                            .read = [](void*, sf_count_t, void*) { return sf_count_t{0}; },
                            .write = on_write,
                            .tell = [](void* self) { return of(self).position_; }};
    SF_INFO format{};
    format.samplerate = rate;
    format.channels = channels;
    format.format = SF_FORMAT_RF64 | SF_FORMAT_FLOAT;
    sound_.reset(QCORTEX_SNDFILE(sf_open_virtual)(&functions, SFM_WRITE, &format, this));
    check(sound_ != nullptr);
    QCORTEX_SNDFILE(sf_command)(sound_.get(), SFC_RF64_AUTO_DOWNGRADE, nullptr, SF_TRUE);
  }

  void write(RowsView rows) override {
    check(QCORTEX_SNDFILE(sf_writef_float)(sound_.get(), rows.data(), rows.rows()) == rows.rows());
  }

  void reveal() override {
    QCORTEX_SNDFILE(sf_command)(sound_.get(), SFC_UPDATE_HEADER_NOW, nullptr, 0);
    check(true);
    file_.reveal();
  }

  void commit() override {
    sound_.reset();
    check(true);
    file_.commit();
  }

 private:
  static WavWriter& of(void* self) { return *static_cast<WavWriter*>(self); }

  static sf_count_t on_seek(sf_count_t offset, int origin, void* self) {
    WavWriter& writer = of(self);
    if (origin == SEEK_CUR) offset += writer.position_;
    if (origin == SEEK_END) offset += writer.size_;
    return writer.position_ = offset;
  }

  /// libsndfile either appends or writes the header again. It also does so while closing, where
  /// nothing may throw.
  static sf_count_t on_write(const void* from, sf_count_t count, void* self) {
    WavWriter& writer = of(self);
    const std::string_view bytes(static_cast<const char*>(from), count);
    try {
      writer.position_ < writer.size_ ? writer.file_.rewrite_start(bytes)
                                      : writer.file_.write(bytes);
    } catch (const Error&) {
      writer.failure_ = std::current_exception();
      return 0;
    }
    writer.position_ += count;
    writer.size_ = std::max(writer.size_, writer.position_);
    return count;
  }

  void check(bool succeeded) const {
    if (failure_) std::rethrow_exception(failure_);
    if (!succeeded) {
      fail("cannot write {}: {}", file_.path(), QCORTEX_SNDFILE(sf_strerror)(sound_.get()));
    }
  }

  OutputFile file_;
  sf_count_t position_ = 0;
  sf_count_t size_ = 0;
  std::exception_ptr failure_;
  Sound sound_;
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
