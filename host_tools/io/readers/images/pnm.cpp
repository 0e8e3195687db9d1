#include <charconv>
#include <vector>

#include "host_tools/io/readers/images/pixels.hpp"
#include "host_tools/io/readers/images/still.hpp"
#include "host_tools/support/error.hpp"

namespace qcortex::host {
namespace {

/// P1, P2 and P3 are bitmap, grey and colour as text; P4, P5 and P6 are the same in binary.
class PnmDecoder {
 public:
  PnmDecoder(std::string_view bytes, const std::string& name, int bands)
      : rest_(bytes), name_(name), bands_(bands) {}

  Rows decode() {
    const std::string_view magic = take(2);
    if (magic[0] != 'P' || magic[1] < '1' || magic[1] > '6') fail("{} is not a PNM file", name_);
    const bool binary = magic[1] >= '4';
    const bool bitmap = magic == "P1" || magic == "P4";
    const std::size_t channels = magic == "P3" || magic == "P6" ? 3 : 1;
    const std::uint64_t width = number();
    const std::uint64_t height = number();
    white_ = bitmap ? 1 : number();
    if (white_ == 0 || white_ > 65535) {
      fail("{} has a maximum of {}, not 1 to 65535", name_, white_);
    }
    check_image_size(height, width, name_);
    if (height * width / (bitmap ? 8 : 1) > rest_.size()) cut_short();
    if (binary) take(rest_.starts_with("\r\n") && magic_line_had_return_ ? 2 : 1);

    Rows pixels = blank_image(height, width, bands_, name_);
    for (Eigen::Index y = 0; y < pixels.rows(); ++y) {
      if (binary && !bitmap) {
        const bool deep = white_ > 255;
        const PixelFormat format{{'u', deep ? 2U : 1U, deep}, channels, static_cast<float>(white_)};
        to_pixels(format, take(width * channels * format.element.size).data(), bands_,
                  row_of(pixels, y));
        continue;
      }
      std::vector<std::uint32_t> samples(width * channels);
      const std::string_view bits = binary ? take((width + 7) / 8) : "";
      for (std::size_t x = 0; x < samples.size(); ++x) {
        samples[x] = binary ? ~bits[x / 8] >> (7 - x % 8) & 1 : bitmap ? text_bit() : number();
      }
      to_pixels({{'u', sizeof(std::uint32_t)}, channels, static_cast<float>(white_)},
                samples.data(), bands_, row_of(pixels, y));
    }
    return pixels;
  }

 private:
  [[noreturn]] void cut_short() const { fail("{} is cut short", name_); }

  std::string_view take(std::size_t count) {
    if (count > rest_.size()) cut_short();
    const std::string_view taken = rest_.substr(0, count);
    rest_.remove_prefix(count);
    return taken;
  }

  void skip_space_and_comments() {
    for (;;) {
      take(rest_.find_first_not_of(" \t\r\n\v\f"));
      if (rest_.front() != '#') return;
      take(rest_.find_first_of("\r\n"));
    }
  }

  std::uint32_t number() {
    skip_space_and_comments();
    std::uint32_t value = 0;
    const auto [end, error] = std::from_chars(rest_.begin(), rest_.end(), value);
    if (error != std::errc{}) {
      fail("{} is a damaged PNM file: a number is missing or too large", name_);
    }
    rest_ = {end, rest_.end()};
    return value;
  }

  /// In a bitmap, 1 is black.
  std::uint32_t text_bit() {
    skip_space_and_comments();
    return take(1) == "0" ? 1 : 0;
  }

  std::string_view rest_;
  const std::string& name_;
  int bands_;
  /// Some Windows programs end the header with CR LF, where the format allows one byte.
  bool magic_line_had_return_ = rest_.size() > 2 && rest_.substr(2).starts_with("\r\n");
  std::uint32_t white_ = 1;
};

}  // namespace

Rows decode_pnm(std::string_view bytes, const std::string& name, int bands) {
  return PnmDecoder(bytes, name, bands).decode();
}

}  // namespace qcortex::host
