#include <cstdio>
#include <cstring>

#include "host_tools/io/files/mapped_file.hpp"
#include "host_tools/io/readers/columns.hpp"
#include "host_tools/io/readers/finite.hpp"
#include "host_tools/io/readers/input_file.hpp"
#include "host_tools/io/readers/sound/sndfile.hpp"

namespace qcortex::host {
namespace {

Sound open_for_reading(const std::string& path, SF_INFO& format) {
  Sound sound(QCORTEX_SNDFILE(sf_open)(path.c_str(), SFM_READ, &format));
  if (!sound) {
    fail("cannot read the sound file {}: {}", path, QCORTEX_SNDFILE(sf_strerror)(nullptr));
  }
  return sound;
}

/// libsndfile reads what there is of a truncated WAV file without a word.
void check_whole(const std::string& path) {
  constexpr std::uint32_t unknown_length = 0x7FFF0000;  // and above: written to a pipe
  const MappedFile file(path);
  std::uint32_t promised = 0;
  if (!file.bytes().starts_with("RIFF")) return;
  file.bytes().copy(reinterpret_cast<char*>(&promised), sizeof promised, 4);
  if (promised < unknown_length && promised > file.bytes().size()) {
    fail("{} is cut short: its header promises {} bytes, but it has {}", path, promised + 8,
         file.bytes().size());
  }
}

class SoundReader final : public SignalReader {
 public:
  SoundReader(std::string path, std::vector<std::size_t> columns)
      : path_(std::move(path)),
        columns_(std::move(columns)),
        sound_(open_for_reading(path_, format_)) {}

  Eigen::Index read(double* into, Eigen::Index most) override {
    const Eigen::Index count = std::min(most, format_.frames - row_);
    frames_.resize(count, format_.channels);
    if (QCORTEX_SNDFILE(sf_readf_double)(sound_.get(), frames_.data(), count) != count) damaged();
    Eigen::Map<Matrix>(into, count, std::ssize(columns_)) = frames_(Eigen::all, columns_);
    check_finite(MatrixView(into, count, std::ssize(columns_)), path_, row_);
    row_ += count;
    return count;
  }

  std::uint64_t seek(std::uint64_t row) override {
    row_ = static_cast<sf_count_t>(std::min<std::uint64_t>(row, format_.frames));
    if (row_ < format_.frames && QCORTEX_SNDFILE(sf_seek)(sound_.get(), row_, SEEK_SET) != row_) {
      damaged();
    }
    return row_;
  }

 private:
  [[noreturn]] void damaged() const {
    fail("{} is damaged or cut short after sample {}", path_, row_);
  }

  std::string path_;
  std::vector<std::size_t> columns_;
  SF_INFO format_{};
  Sound sound_;
  sf_count_t row_ = 0;
  Matrix frames_;
};

}  // namespace

SignalFile open_sound(const std::string& path, const InputSettings& settings) {
  SF_INFO format{};
  open_for_reading(path, format);
  check_whole(path);
  if (format.frames <= 0) fail("{} holds no samples", path);
  const auto columns = choose_columns(settings.columns, format.channels, {}, path);
  return {{path, static_cast<int>(columns.size()), format.frames, format.samplerate},
          [=] { return std::make_unique<SoundReader>(path, columns); }};
}

}  // namespace qcortex::host
