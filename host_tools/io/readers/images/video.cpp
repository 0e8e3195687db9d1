#include <cinttypes>
#include <system_error>

#include "host_tools/io/readers/images/pixels.hpp"
#include "host_tools/io/readers/input_file.hpp"
#include "host_tools/io/readers/input_settings.hpp"
#include "host_tools/support/child_process.hpp"

namespace qcortex::host {
namespace {

/// Playlists are left out: they would have ffmpeg open other files.
constexpr const char* containers =
    "mov,avi,matroska,mpeg,mpegts,mpegvideo,asf,flv,ogg,yuv4mpegpipe,gif,bmp_pipe,webp_pipe";

/// Runs ffmpeg or ffprobe on `path`. The prefix keeps any name from being an option or an address.
std::shared_ptr<ChildProcess> run_on(const std::string& path, const std::string& program,
                                     std::vector<std::string> words) try {
  words.insert(words.begin(),
               {program, "-v", "error", "-protocol_whitelist", "file", "-format_whitelist",
                containers, "-max_pixels", std::to_string(most_pixels), "-i", "file:" + path});
  return std::make_shared<ChildProcess>(words);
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
ImageReader read_frames(const std::string& path, int bands, std::uint64_t index) {
  const auto ffmpeg = run_on(path, "ffmpeg",
                             {"-nostdin", "-xerror", "-map", "0:V:0", "-fps_mode", "passthrough",
                              "-vf", fmt::format("trim=start_frame={},setpts=N/TB", index),
                              "-pix_fmt", bands == 1 ? "gray16be" : "rgb48be", "-c:v",
                              bands == 1 ? "pgm" : "ppm", "-f", "image2pipe", "-"});
  return [=, samples = std::vector<std::uint16_t>()]() mutable -> std::optional<Image> {
    std::FILE* frames = ffmpeg->output();
    std::uint64_t width = 0;
    std::uint64_t height = 0;
    if (std::fscanf(frames, "P%*c %" SCNu64 " %" SCNu64 " 65535%*c", &width, &height) != 2) {
      if (std::feof(frames) == 0 || !ffmpeg->finish()) refuse(path, *ffmpeg);
      return {};
    }
    Rows pixels = blank_image(height, width, bands, path);
    samples.resize(pixels.size());
    if (std::fread(samples.data(), sizeof samples[0], samples.size(), frames) != samples.size())
      refuse(path, *ffmpeg);
    to_pixels({{'u', 2, true}, 1, 65535}, samples.data(), 1, {pixels.data(), samples.size()});
    return Image{fmt::format("{} (frame {})", path, ++index), std::move(pixels), bands};
  };
}

}  // namespace

ImageFile open_video(const std::string& path, int bands) {
  const auto ffprobe = run_on(path, "ffprobe",
                              {"-select_streams", "V:0", "-count_packets", "-show_entries",
                               "stream=nb_read_packets", "-of", "csv=p=0"});
  std::uint64_t count = 0;
  const bool counted = std::fscanf(ffprobe->output(), "%" SCNu64, &count) == 1;
  if (!ffprobe->finish() || !counted || count == 0) refuse(path, *ffprobe);
  return {path, count, std::bind_front(read_frames, path, bands)};
}

}  // namespace qcortex::host
