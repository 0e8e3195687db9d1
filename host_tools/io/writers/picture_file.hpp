#pragma once

#include <optional>
#include <string>

#include "host_tools/io/files/npy.hpp"
#include "host_tools/io/readers/image_source.hpp"

namespace qcortex::host {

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
  std::optional<NpyWriter> stack_;
  std::string png_;
};

}  // namespace qcortex::host
