#pragma once

#include <memory>
#include <string>

#include "host_tools/io/readers/image_source.hpp"
#include "host_tools/io/writers/row_writer.hpp"

namespace qcortex::host {

/// The bytes of a PNG file of 8 or 16 `bits`. Pixels are as in an Image: 0 is black and 1 white.
std::string encode_png(const Rows& pixels, int bands, int bits);

/// Reconstructed images: a .npy stack of any number of one size, or one .png.
class PictureFile {
 public:
  /// With `log`, the pictures come as log intensity and are written as intensity.
  PictureFile(std::string path, bool log);

  void add(const Image& original, Rows picture);
  void commit();

 private:
  std::string path_;
  bool log_;
  Shape shape_;
  std::unique_ptr<RowWriter> stack_;
  std::string png_;
};

}  // namespace qcortex::host
