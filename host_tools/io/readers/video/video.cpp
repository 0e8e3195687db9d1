#include <cinttypes>
#include <system_error>

#include "host_tools/io/readers/images/pixels.hpp"
#include "host_tools/io/readers/input_file.hpp"
#include "host_tools/io/readers/limits.hpp"
#include "host_tools/support/child_process.hpp"

namespace qcortex::host {
namespace {

/// Playlists are left out: they would have ffmpeg open other files.
constexpr const char* containers =
    "mov,avi,matroska,mpeg,mpegts,mpegvideo,asf,flv,ogg,yuv4mpegpipe,gif,bmp_pipe,webp_pipe";

/// Runs ffmpeg or ffprobe on `path`. The prefix keeps any name from being an option or an address.
ChildProcess run_on(const std::string& path, const std::string& program,
                    const std::vector<std::string>& options) try {
  std::vector<std::string> words{program,
                                 "-v",
                                 "error",
                                 "-protocol_whitelist",
                                 "file",
                                 "-format_whitelist",
                                 containers,
                                 "-max_pixels",
                                 std::to_string(most_pixels),
                                 "-i",
                                 "file:" + path};
  words.insert(words.end(), options.begin(), options.end());
  return ChildProcess(words);
} catch (const std::system_error& error) {
  fail("reading {} needs the program {}, from the package ffmpeg: {}", path, program,
       error.code().message());
}

[[noreturn]] void refuse(const std::string& path, const ChildProcess& process) {
  const std::string cause = process.complaint();
  fail("the video {} is damaged, cut short or of an unknown kind: {}", path,
       cause.empty() ? "it has no frames" : cause.substr(0, cause.find('\n')));
}

/// ffmpeg sends each frame once, upright, as a 16-bit PGM or PPM image.
class VideoReader final : public ImageReader {
 public:
  VideoReader(std::string path, int bands, std::uint64_t first)
      : path_(std::move(path)),
        bands_(bands),
        index_(first),
        ffmpeg_(run_on(path_, "ffmpeg",
                       {"-nostdin", "-xerror", "-map", "0:V:0", "-fps_mode", "passthrough", "-vf",
                        fmt::format("trim=start_frame={},setpts=N/TB", first), "-pix_fmt",
                        bands == 1 ? "gray16be" : "rgb48be", "-c:v", bands == 1 ? "pgm" : "ppm",
                        "-f", "image2pipe", "-"})) {}

  std::optional<Image> next() override {
    std::uint64_t width = 0;
    std::uint64_t height = 0;
    if (std::fscanf(ffmpeg_.output(), "P%*c %" SCNu64 " %" SCNu64 " 65535%*c", &width, &height) !=
        2) {
      if (std::feof(ffmpeg_.output()) == 0 || !ffmpeg_.finish()) refuse(path_, ffmpeg_);
      return {};
    }
    Image frame{fmt::format("{} (frame {})", path_, ++index_),
                blank_image(height, width, bands_, path_), bands_};
    samples_.resize(frame.pixels.size());
    if (std::fread(samples_.data(), sizeof samples_[0], samples_.size(), ffmpeg_.output()) !=
        samples_.size()) {
      refuse(path_, ffmpeg_);
    }
    to_pixels({{'u', 2, true}, 1, 65535}, samples_.data(), 1,
              {frame.pixels.data(), samples_.size()});
    return frame;
  }

 private:
  std::string path_;
  int bands_;
  std::uint64_t index_;
  ChildProcess ffmpeg_;
  std::vector<std::uint16_t> samples_;
};

class VideoFile final : public ImageFile {
 public:
  VideoFile(std::string path, int bands) : path_(std::move(path)), bands_(bands) {
    ChildProcess ffprobe = run_on(path_, "ffprobe",
                                  {"-select_streams", "V:0", "-count_packets", "-show_entries",
                                   "stream=nb_read_packets", "-of", "csv=p=0"});
    const bool counted = std::fscanf(ffprobe.output(), "%" SCNu64, &count_) == 1;
    if (!ffprobe.finish() || !counted || count_ == 0) refuse(path_, ffprobe);
  }

  const std::string& name() const override { return path_; }
  std::uint64_t count() const override { return count_; }
  std::unique_ptr<ImageReader> read(std::uint64_t first) const override {
    return std::make_unique<VideoReader>(path_, bands_, first);
  }

 private:
  std::string path_;
  int bands_;
  std::uint64_t count_ = 0;
};

}  // namespace

std::shared_ptr<const ImageFile> open_video(const std::string& path, int bands) {
  return std::make_shared<VideoFile>(path, bands);
}

}  // namespace qcortex::host
