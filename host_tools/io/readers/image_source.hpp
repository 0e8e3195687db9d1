#pragma once

#include <cstdint>
#include <functional>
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

/// One pass over the images of one file. It gives nothing at the end.
using ImageReader = std::function<std::optional<Image>()>;

/// A still, a multi-page TIFF, a stack or a video. It holds no open file.
/// Any number of readers, of one file or of several, may run at once on different threads.
struct ImageFile {
  std::string name;
  std::uint64_t count;  ///< for a video an estimate: read until there is nothing
  /// Starts at image `first`. That is cheap, except in a video.
  std::function<ImageReader(std::uint64_t first)> read;
};

/// Image files in a fixed order.
using ImageSource = std::vector<ImageFile>;

/// Gives the image with an index. `name` is that image's, for messages.
using ImageGetter = std::function<Rows(std::uint64_t index, const std::string& name)>;

/// A file whose images can be had in any order. Each reader calls `open` for a getter of its own.
ImageFile indexed_images(const std::string& name, std::uint64_t count, int bands,
                         const std::function<ImageGetter()>& open);

/// The same images with the logarithm of each intensity, as --log gives them.
ImageSource with_log_intensity(ImageSource images);

/// The photographs of data/photographs, which are part of the program.
ImageSource built_in_photographs();
/// Their authors and licences: the text of data/photographs/CREDITS.md.
std::string_view built_in_credits();

}  // namespace qcortex::host
