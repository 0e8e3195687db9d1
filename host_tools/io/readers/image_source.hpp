#pragma once

#include <cstdint>
#include <memory>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "host_tools/support/matrix.hpp"

namespace qcortex::host {

struct Image {
  std::string name;  ///< the file, and the frame's number if it has several
  /// Finite; height x (width x bands). Full scale is 1 in an image file of integers; arrays are as
  /// stored.
  Rows pixels;
  int bands = 1;  ///< 1 for grey, or 3 for red, green and blue side by side
};

/// One pass over the images of one file.
class ImageReader {
 public:
  virtual ~ImageReader() = default;

  /// Nothing at the end.
  virtual std::optional<Image> next() = 0;
};

/// A still, a multi-page TIFF, a stack or a video. It holds no pixels and no open file.
/// Any number of readers, of one file or of several, may run at once on different threads.
class ImageFile {
 public:
  virtual ~ImageFile() = default;

  virtual const std::string& name() const = 0;
  /// How many images it holds, without decoding them. For a video this is an estimate, the same
  /// on every call: read until `next` gives nothing.
  virtual std::uint64_t count() const = 0;
  /// Starts at image `first`. That is cheap, except in a video.
  virtual std::unique_ptr<ImageReader> read(std::uint64_t first = 0) const = 0;
};

/// Image files in a fixed order. Copies share the files.
using ImageSource = std::vector<std::shared_ptr<const ImageFile>>;

/// The same images with the logarithm of each intensity, as --log gives them.
ImageSource with_log_intensity(ImageSource images);

/// The photographs of data/photographs, which are part of the program.
ImageSource built_in_photographs();
/// Their authors and licences: the text of data/photographs/CREDITS.md.
std::string_view built_in_credits();

}  // namespace qcortex::host
