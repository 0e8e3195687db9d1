#include <sndfile.h>

#include <array>
#include <cmath>
#include <cstdio>

#include "host_tools/io/files/element.hpp"
#include "host_tools/io/files/mapped_file.hpp"
#include "host_tools/io/readers/columns.hpp"
#include "host_tools/io/readers/finite.hpp"
#include "host_tools/io/readers/input_file.hpp"
#include "host_tools/io/readers/late_library.hpp"

namespace qcortex::host {
namespace {

using Sound = std::unique_ptr<SNDFILE, decltype(&sf_close)>;

Sound open_for_reading(const std::string& path, SF_INFO& format) {
  Sound sound(QCORTEX_SNDFILE(sf_open)(path.c_str(), SFM_READ, &format), QCORTEX_SNDFILE(sf_close));
  if (!sound) {
    fail("cannot read the sound file {}: {}", path, QCORTEX_SNDFILE(sf_strerror)(nullptr));
  }
  return sound;
}

/// libsndfile reads what there is of a truncated file without a word.
void check_whole(const std::string& path) {
  struct Container {
    std::string_view signature;
    std::size_t place;  ///< of the field that gives the file's length
    Element field;
    double uncounted;  ///< bytes that the field leaves out
  };
  constexpr std::array<Container, 6> containers{{{"RIFF", 4, {'u', 4}, 8},
                                                 {"RIFX", 4, {'u', 4, true}, 8},
                                                 {"FORM", 4, {'u', 4, true}, 8},
                                                 {"RF64", 20, {'u', 8}, 8},
                                                 {"BW64", 20, {'u', 8}, 8},
                                                 {"riff", 16, {'u', 8}, 0}}};
  const MappedFile file(path);
  const auto size = static_cast<double>(file.bytes().size());
  for (const auto& [signature, place, field, uncounted] : containers) {
    if (!file.bytes().starts_with(signature) || file.bytes().size() < place + field.size) continue;
    double stated = 0;
    convert(field, &file.bytes()[place], 1, std::span(&stated, 1));
    // Written to a pipe, a file has a length near the largest that the field holds, signed or not.
    const double share = std::ldexp(stated, 1 - 8 * static_cast<int>(field.size));
    const bool unknown = std::abs(share - 1) < 0.008 || share > 1.999;
    const bool padded = static_cast<std::uint64_t>(size) % 2 == 1 && stated + uncounted == size + 1;
    if (unknown || padded || stated == size || stated + uncounted <= size) return;
    fail("{} is cut short: its header promises {} bytes, but it has {}", path, stated + uncounted,
         size);
  }
}

/// For a FLAC file that was written to a pipe, and so has no length in its header.
sf_count_t count_frames(SNDFILE* sound, int channels, const std::string& path) {
  constexpr sf_count_t block = 4096;
  std::vector<int> values(block * channels);
  sf_count_t frames = 0;
  for (sf_count_t got = block; got == block; frames += got) {
    got = QCORTEX_SNDFILE(sf_readf_int)(sound, values.data(), block);
    if (QCORTEX_SNDFILE(sf_error)(sound) != 0)
      fail("{} is damaged or cut short after sample {}", path, frames + got);
  }
  return frames;
}

class SoundReader final : public SignalReader {
 public:
  SoundReader(std::string path, std::vector<std::size_t> columns, sf_count_t frames, bool gaps)
      : path_(std::move(path)),
        columns_(std::move(columns)),
        sound_(open_for_reading(path_, format_)),
        gaps_(gaps) {
    format_.frames = frames;
  }

  Eigen::Index read(double* into, Eigen::Index most) override {
    const Eigen::Index count = std::min(most, format_.frames - row_);
    frames_.resize(count, format_.channels);
    if (QCORTEX_SNDFILE(sf_readf_double)(sound_.get(), frames_.data(), count) != count) damaged();
    Eigen::Map<Matrix>(into, count, std::ssize(columns_)) = frames_(Eigen::all, columns_);
    check_finite(MatrixView(into, count, std::ssize(columns_)), path_, row_, gaps_);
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
  bool gaps_;
  sf_count_t row_ = 0;
  Matrix frames_;
};

}  // namespace

SignalFile open_sound(const std::string& path, const InputSettings& settings) {
  SF_INFO format{};
  check_whole(path);
  const Sound sound = open_for_reading(path, format);
  if (format.frames == SF_COUNT_MAX) {
    if ((format.format & SF_FORMAT_TYPEMASK) != SF_FORMAT_FLAC)
      fail("{} is cut short: its end is missing", path);
    format.frames = count_frames(sound.get(), format.channels, path);
  }
  if (format.frames <= 0) fail("{} holds no samples", path);
  const auto columns = choose_columns(settings.columns, format.channels, {}, path);
  return {{path, static_cast<int>(columns.size()), format.frames, format.samplerate},
          [=, gaps = settings.gaps] {
            return std::make_unique<SoundReader>(path, columns, format.frames, gaps);
          }};
}

}  // namespace qcortex::host
