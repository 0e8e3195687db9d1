#include <tiffio.h>

#include <array>
#include <cmath>
#include <cstdio>
#include <memory>
#include <vector>

#include "host_tools/io/readers/images/pixels.hpp"
#include "host_tools/io/readers/input_file.hpp"
#include "host_tools/io/readers/input_settings.hpp"
#include "host_tools/io/readers/late_library.hpp"
#include "host_tools/support/error.hpp"

namespace qcortex::host {
namespace {

/// An open TIFF file, at one of its pages.
class TiffFile {
 public:
  explicit TiffFile(std::string path) : path_(std::move(path)) {
    constexpr tmsize_t most_bytes_per_pixel = 16;
    const auto ignore = [](TIFF*, void*, const char*, const char*, va_list) { return 1; };
    TIFFOpenOptions* options = QCORTEX_TIFF(TIFFOpenOptionsAlloc)();
    QCORTEX_TIFF(TIFFOpenOptionsSetErrorHandlerExtR)(options, on_error, this);
    QCORTEX_TIFF(TIFFOpenOptionsSetWarningHandlerExtR)(options, ignore, nullptr);
    QCORTEX_TIFF(TIFFOpenOptionsSetMaxSingleMemAlloc)(options, most_pixels * most_bytes_per_pixel);
    handle_ = QCORTEX_TIFF(TIFFOpenExt)(path_.c_str(), "rm", options);  // m: do not map the file
    QCORTEX_TIFF(TIFFOpenOptionsFree)(options);
    check(handle_ != nullptr);
  }
  TiffFile(const TiffFile&) = delete;
  TiffFile& operator=(const TiffFile&) = delete;
  ~TiffFile() { QCORTEX_TIFF(TIFFClose)(handle_); }

  TIFF* handle() const { return handle_; }

  /// The page's value for `tag`, or the format's default, or else `fallback`.
  template <class Value>
  Value field(std::uint32_t tag, Value fallback = {}) const {
    QCORTEX_TIFF(TIFFGetFieldDefaulted)(handle_, tag, &fallback);
    return fallback;
  }

  /// Refuses the file, with libtiff's words for the cause.
  void check(bool succeeded) const {
    if (!succeeded) {
      fail("the TIFF file {} is damaged, cut short or of an unknown kind: {}", path_, cause_);
    }
  }

 private:
  static int on_error(TIFF*, void* self, const char* /*module*/, const char* format,
                      va_list values) {
    std::array<char, 256> cause{};
    std::vsnprintf(cause.data(), cause.size(), format, values);
    static_cast<TiffFile*>(self)->cause_ = cause.data();
    return 1;
  }

  std::string path_;
  std::string cause_;
  TIFF* handle_ = nullptr;
};

constexpr std::size_t most_samples_per_pixel = 64;

/// Grey, RGB and palette pages, at any depth, in strips or tiles.
class PageDecoder {
 public:
  PageDecoder(const TiffFile& file, const std::string& name, int bands)
      : file_(file), name_(name), bands_(bands) {}

  Rows decode() {
    Rows pixels = blank_image(file_.field<std::uint32_t>(TIFFTAG_IMAGELENGTH),
                              file_.field<std::uint32_t>(TIFFTAG_IMAGEWIDTH), bands_, name_);
    const auto orientation = file_.field<std::uint16_t>(TIFFTAG_ORIENTATION);
    if (photometric_ > PHOTOMETRIC_PALETTE) {
      read_as_rgba(pixels, orientation);
    } else {
      read_blocks(pixels);
      if (photometric_ == PHOTOMETRIC_MINISWHITE) pixels = 1 - pixels.array();
      if (photometric_ == PHOTOMETRIC_PALETTE) apply_palette(pixels);
      check_finite(pixels, name_);
    }
    return upright(std::move(pixels), orientation, bands_);
  }

 private:
  /// YCbCr, CMYK and Lab are left to libtiff, which gives 8 bits.
  void read_as_rgba(Rows& pixels, int orientation) const {
    const Eigen::Index columns = pixels.cols() / bands_;
    Eigen::VectorX<std::uint32_t> rgba(pixels.rows() * columns);
    file_.check(QCORTEX_TIFF(TIFFReadRGBAImageOriented)(file_.handle(), columns, pixels.rows(),
                                                        rgba.data(), orientation,
                                                        /*stop on error*/ 1) != 0);
    for (Eigen::Index y = 0; y < pixels.rows(); ++y) {
      to_pixels({uint8_element, 4, 255}, &rgba[y * columns], bands_, row_of(pixels, y));
    }
  }

  bool is_packed() const { return bits_ != 8 && bits_ != 16 && bits_ != 32 && bits_ != 64; }

  /// The format of a row once it is unpacked, if its planes lie `plane_size` bytes apart.
  PixelFormat pixel_format(std::size_t plane_size) const {
    const auto sample_format = file_.field<std::uint16_t>(TIFFTAG_SAMPLEFORMAT);
    const char kind = sample_format == SAMPLEFORMAT_IEEEFP ? 'f'
                      : sample_format == SAMPLEFORMAT_INT  ? 'i'
                                                           : 'u';
    const Element element{kind, is_packed() ? sizeof(std::uint32_t) : bits_ / 8};
    if (sample_format > SAMPLEFORMAT_VOID || !element.is_number() || samples_ < colours_ ||
        samples_ > most_samples_per_pixel || (is_packed() && (kind != 'u' || bits_ > 16)) ||
        (photometric_ == PHOTOMETRIC_PALETTE && (kind != 'u' || bits_ > 16))) {
      fail("{} has {} samples of {} bits in TIFF sample format {}, which cannot be read", name_,
           samples_, bits_, sample_format);
    }
    const bool scaled = kind != 'f' && photometric_ != PHOTOMETRIC_PALETTE;
    const float full_scale =
        scaled ? std::exp2(static_cast<float>(kind == 'i' ? bits_ - 1 : bits_)) - 1 : 1;
    return {element, colours_, full_scale, planar_ ? 1 : samples_,
            planar_ ? plane_size / element.size : 1};
  }

  /// Widens samples that do not fill whole bytes. Their high bits come first.
  void unpack(const unsigned char* packed, std::span<std::uint32_t> samples) const {
    std::size_t bit = 0;
    for (std::uint32_t& sample : samples) {
      sample = 0;
      for (const std::size_t end = bit + bits_; bit < end; ++bit) {
        sample = sample << 1 | (packed[bit / 8] >> (7 - bit % 8) & 1);
      }
    }
  }

  void read_blocks(Rows& pixels) const {
    TIFF* tiff = file_.handle();
    const Eigen::Index columns = pixels.cols() / bands_;
    const bool tiled = QCORTEX_TIFF(TIFFIsTiled)(tiff) != 0;
    const Eigen::Index width = tiled ? file_.field<std::uint32_t>(TIFFTAG_TILEWIDTH) : columns;
    const Eigen::Index height =
        tiled ? file_.field<std::uint32_t>(TIFFTAG_TILELENGTH)
              : std::min<Eigen::Index>(file_.field<std::uint32_t>(TIFFTAG_ROWSPERSTRIP),
                                       pixels.rows());
    check_image_size(height, width, name_);
    const std::size_t planes = planar_ ? colours_ : 1;
    const std::size_t row_samples = width * (planar_ ? 1 : samples_);
    const std::size_t row_size = (row_samples * bits_ + 7) / 8;
    const std::size_t plane_size = row_size * height;
    const PixelFormat format =
        pixel_format(is_packed() ? row_samples * sizeof(std::uint32_t) : plane_size);
    Eigen::VectorX<unsigned char> block(planes * plane_size);
    Eigen::VectorX<std::uint32_t> unpacked(is_packed() ? planes * row_samples : 0);

    for (Eigen::Index top = 0; top < pixels.rows(); top += height) {
      const Eigen::Index rows = std::min(height, pixels.rows() - top);
      for (Eigen::Index left = 0; left < columns; left += width) {
        for (std::size_t plane = 0; plane < planes; ++plane) {
          void* into = &block[plane * plane_size];
          const tmsize_t got =
              tiled ? QCORTEX_TIFF(TIFFReadEncodedTile)(
                          tiff, QCORTEX_TIFF(TIFFComputeTile)(tiff, left, top, 0, plane), into,
                          plane_size)
                    : QCORTEX_TIFF(TIFFReadEncodedStrip)(
                          tiff, QCORTEX_TIFF(TIFFComputeStrip)(tiff, top, plane), into, plane_size);
          file_.check(got >= static_cast<tmsize_t>(rows * row_size));
        }
        for (Eigen::Index y = 0; y < rows; ++y) {
          const unsigned char* row = &block[y * row_size];
          for (std::size_t plane = 0; is_packed() && plane < planes; ++plane) {
            unpack(row + plane * plane_size, {&unpacked[plane * row_samples], row_samples});
          }
          to_pixels(format, is_packed() ? static_cast<const void*>(unpacked.data()) : row, bands_,
                    row_of(pixels, top + y)
                        .subspan(left * bands_, std::min(width, columns - left) * bands_));
        }
      }
    }
  }

  void apply_palette(Rows& indices) const {
    const std::uint16_t* red = nullptr;
    const std::uint16_t* green = nullptr;
    const std::uint16_t* blue = nullptr;
    file_.check(QCORTEX_TIFF(TIFFGetField)(file_.handle(), TIFFTAG_COLORMAP, &red, &green, &blue) !=
                0);
    const std::array colours{red, green, blue};
    for (Eigen::Index at = 0; at < indices.size(); ++at) {
      float& value = indices.data()[at];
      const auto entry = static_cast<std::size_t>(value);
      value = (bands_ == 1 ? luma(red[entry], green[entry], blue[entry])
                           : static_cast<float>(colours[at % 3][entry])) /
              65535;
    }
  }

  const TiffFile& file_;
  const std::string& name_;
  int bands_;
  int photometric_ = file_.field<std::uint16_t>(TIFFTAG_PHOTOMETRIC, PHOTOMETRIC_MINISBLACK);
  std::size_t bits_ = file_.field<std::uint16_t>(TIFFTAG_BITSPERSAMPLE);
  std::size_t samples_ = file_.field<std::uint16_t>(TIFFTAG_SAMPLESPERPIXEL);
  std::size_t colours_ = photometric_ == PHOTOMETRIC_RGB ? 3 : 1;
  bool planar_ = file_.field<std::uint16_t>(TIFFTAG_PLANARCONFIG) == PLANARCONFIG_SEPARATE;
};

}  // namespace

ImageFile open_tiff(const std::string& path, int bands) {
  const TiffFile file(path);
  const auto pages = std::make_shared<std::vector<std::uint64_t>>();
  for (;;) {
    const bool is_aside = (file.field<std::uint32_t>(TIFFTAG_SUBFILETYPE) &
                           (FILETYPE_REDUCEDIMAGE | FILETYPE_MASK)) != 0;
    if (!is_aside) pages->push_back(QCORTEX_TIFF(TIFFCurrentDirOffset)(file.handle()));
    if (QCORTEX_TIFF(TIFFLastDirectory)(file.handle()) != 0) break;
    file.check(QCORTEX_TIFF(TIFFReadDirectory)(file.handle()) != 0);
  }
  if (pages->empty()) throw NotData(path + " holds only previews");
  return indexed_images(path, pages->size(), bands, [path, pages, bands] {
    return [pages, bands, opened = std::make_shared<TiffFile>(path)](std::uint64_t index,
                                                                     const std::string& name) {
      opened->check(QCORTEX_TIFF(TIFFSetSubDirectory)(opened->handle(), (*pages)[index]) != 0);
      return PageDecoder(*opened, name, bands).decode();
    };
  });
}

}  // namespace qcortex::host
