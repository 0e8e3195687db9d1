#include "host_tools/io/writers/picture_file.hpp"

#include <algorithm>
#include <cmath>
#include <utility>

#include "host_tools/io/readers/images/pixels.hpp"
#include "host_tools/io/readers/text.hpp"
#include "host_tools/io/writers/png.hpp"
#include "host_tools/support/error.hpp"

namespace qcortex::host {

PictureFile::PictureFile(std::string path, bool log) : path_(std::move(path)), log_(log) {
  if (extension_of(path_) != ".npy" && extension_of(path_) != ".png") {
    fail("{}: reconstructed images are written as .png or .npy", path_);
  }
}

void PictureFile::add(const Image& original, Rows picture) {
  if (log_) picture = picture.array().exp();
  if (extension_of(path_) == ".png") {
    if (!png_.empty()) fail("{} can hold only one image; write several to a .npy file", path_);
    // Arrays of floats may lie outside 0 to 1.
    const auto intensity = [&](float value) { return log_ ? std::exp(value) : value; };
    const float black = std::min(0.0F, intensity(original.pixels.minCoeff()));
    const float white = std::max(1.0F, intensity(original.pixels.maxCoeff()));
    picture = (picture.array() - black) / (white - black);
    png_ = encode_png(picture, original.bands, log_ || is_deep(original.pixels) ? 16 : 8);
    return;
  }
  Shape shape{static_cast<std::uint64_t>(picture.rows()),
              static_cast<std::uint64_t>(picture.cols() / original.bands)};
  if (original.bands > 1) shape.push_back(original.bands);
  if (!stack_) stack_.emplace(path_, float32_element, shape_ = shape);
  if (shape != shape_) {
    fail("{} differs in size from the images before it, so they cannot share {}", original.name,
         path_);
  }
  stack_->write(bytes_of(picture));
}

void PictureFile::commit() {
  if (stack_) {
    stack_->commit();
  } else {
    write_file(path_, png_);
  }
}

}  // namespace qcortex::host
